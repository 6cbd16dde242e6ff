//! What the unit tests share. They need no compiler: the example's `.spv` files are committed.

use crate::{
    Builder, Error,
    config::Settings,
    diagnostics::{Listener, Report},
    frontend::Profile,
    link,
    model::{
        Dialect, Shader,
        pipeline::Pipeline,
        plan::Plan,
        shapes::{Member, Origin, Role, Shape, ShapeId, Shapes, Struct},
    },
    plan::{self, Embedding},
    run,
};
use spirv_reflect_core::{Scalar, ScalarKind};

/// One in which every warning is an error.
pub(crate) fn strict_report() -> Report {
    Report::new(Listener::new(|_| {}), true, Vec::new())
}

/// The example's shaders under some settings.
pub(crate) struct Example {
    settings: Settings,
    shaders: Vec<Shader>,
    moved: link::MovedShaders,
}

impl Example {
    pub fn new(configure: impl FnOnce(Builder) -> Builder) -> Self {
        let builder = Builder::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders"));
        let settings = configure(builder.precompiled(true)).settings();
        let shaders = run::load(&settings, None, Profile::default(), &mut strict_report());
        Self { settings, shaders, moved: Default::default() }
    }

    pub fn link(&self) -> Result<Vec<Pipeline<'_>>, Error> {
        let mut report = strict_report();
        let shaders: Vec<_> = self.shaders.iter().collect();
        let pipelines =
            link::link(&shaders, &self.moved, run::link_settings(&self.settings), &mut report);
        report.checkpoint().map(|()| pipelines)
    }

    pub fn plan(&self) -> Plan<'_> {
        let embedding = Embedding { folder: "embedded".into(), checked_in: true };
        let settings = run::plan_settings(&self.settings, Some(&embedding));
        plan::plan(self.link().unwrap(), settings, &mut strict_report()).finish()
    }
}

struct Plain;

impl Dialect for Plain {
    fn vector(&self, scalar: Scalar, lanes: u32) -> String {
        format!("{scalar}{lanes}")
    }

    fn matrix(&self, scalar: Scalar, rows: u32, columns: u32) -> String {
        format!("{scalar}{rows}x{columns}")
    }
}

pub(crate) fn floats(shapes: &mut Shapes, lanes: u32) -> ShapeId {
    shapes.add(Shape::Vector { scalar: Scalar::new(ScalarKind::Float, 32), lanes })
}

/// From each member's offset, name and shape.
pub(crate) fn add_struct(
    shapes: &mut Shapes,
    name: &str,
    members: &[(u64, &str, ShapeId)],
) -> ShapeId {
    let origin =
        Origin { member_comments: vec![Vec::new(); members.len()], ..Origin::bare(&Plain) };
    let members =
        members.iter().map(|&(offset, name, shape)| Member { offset, name: name.into(), shape });
    shapes.add_struct(
        Struct { name: name.into(), members: members.collect(), role: Role::Data },
        origin,
    )
}
