use shaders::*;

fn all(values: impl Iterator<Item = (&'static str, f64)>) -> Vec<(&'static str, f64)> {
    values.collect()
}

fn defaults_and_keys() {
    use double::*;
    assert_eq!(Overrides::default(), Overrides { lanes: 64, gain: 2.0, clamped: false });
    let narrow = Overrides { lanes: 32, clamped: true, ..Overrides::DEFAULT };
    assert_eq!(all(override_values(&narrow)), [("lanes", 32.0), ("gain", 2.0), ("7", 1.0)]);
    assert_eq!(narrow.workgroups_for([128, 1, 1]), [4, 1, 1]);
    assert_eq!(Overrides::DEFAULT.workgroups_for([128, 1, 1]), [2, 1, 1]);
    assert_eq!((set0::BINDINGS.len(), SPARE.binding), (2, 1));
    assert_eq!(fill::Overrides::new(10, 0.5).workgroups_for([25, 1, 1]), [3, 1, 1]);
}

fn computed_defaults() {
    use tiles::add::*;
    let _ = Overrides::ZERO.total;
    let wide = Overrides2 { width: 64, ..Overrides2::DEFAULT };
    assert_eq!(workgroup_size(&Overrides2::DEFAULT), [32, 4, 1]);
    assert_eq!(workgroup_size(&wide), [128, 16, 2]);
    assert_eq!(workgroup_size(&Overrides2 { width: 1, ..wide }), [2, 2, 1]);
    assert_eq!(all(override_values(&wide)), [("width", 64.0), ("unused", 0.5)]);
    let flat = Overrides2 { height: Some(1), deep: Some(false), ..wide };
    assert_eq!(workgroup_size(&flat), [128, 1, 1]);
    assert_eq!(all(override_values(&flat))[1..3], [("height", 1.0), ("deep", 0.0)]);

    assert_eq!(tiles::scale::workgroup_size(&tiles::scale::Overrides2::new(5)), [16, 1, 1]);
    assert_eq!(tiles::clear::Overrides2::DEFAULT.workgroups_for([9, 1, 1]), [2, 1, 1]);
}

fn stages_from_two_files() {
    let overrides = two::Overrides::DEFAULT;
    assert_eq!((overrides.vert_gain, overrides.frag_gain, overrides.shared_bias), (1.0, 3.0, 2));
    assert_eq!(all(two::vert::override_values(&overrides)), [("gain", 1.0), ("shared_bias", 2.0)]);
    assert_eq!(all(two::frag::override_values(&overrides)), [("gain", 3.0), ("4", 2.0)]);
}

fn constants() {
    assert_eq!((lanes::LANES, lanes::UP, lanes::SLOTS), (64_u32, [0.0_f32, 1.0, 0.0], 6_u32));
    use values::*;
    assert_eq!((COUNT, COUNT_2, THIRD, ROOT), (3_i32, 8_i32, 1.0_f32 / 3.0, 4.0_f32));
    assert_eq!((ALPHA, RED, HUGE), (0xff00_0000_u32, 0xff_0000_u32, 1_i64 << 40));
    assert_eq!((TINT, TURN), ([0.5_f32, 0.5, 0.5, 1.0], [[0.0_f32, 1.0], [-1.0, 0.0]]));
    assert_eq!((TAPS, FLAGS, BLANK.len()), ([[1_i32, 2], [3, 4]], [true, false], 100_000));
    assert_eq!((HALF.to_bits(), SECOND), (0x3e00, 2.0_f32));
}

fn main() {
    defaults_and_keys();
    computed_defaults();
    stages_from_two_files();
    constants();
    assert_eq!((video::FRAME.binding, video::SMOOTHLY.binding), (0, 1));
}
