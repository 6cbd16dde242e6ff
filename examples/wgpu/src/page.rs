//! In a browser: shows the picture on the page, with how it compares with the CPU's.

use crate::{
    against_cpu, render,
    target::{HEIGHT, WIDTH},
};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};

pub fn start() {
    std::panic::set_hook(Box::new(|panic| say(&format!("Failed: {panic}"))));
    wasm_bindgen_futures::spawn_local(async {
        let pixels = render::picture().await.expect("WebGPU did not draw");
        show(&pixels).expect("the page has no canvas");
        let agreement = against_cpu::assert_matches(&pixels);
        say(&format!("The picture is right: {agreement}."));
    });
}

fn element(tag: &str) -> Option<Element> {
    web_sys::window()?.document()?.query_selector(tag).ok()?
}

fn show(pixels: &[[u8; 4]]) -> Result<(), JsValue> {
    let canvas: HtmlCanvasElement = element("canvas").ok_or(JsValue::NULL)?.dyn_into()?;
    canvas.set_width(WIDTH);
    canvas.set_height(HEIGHT);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.dyn_into()?;
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), WIDTH)?;
    context.put_image_data(&image, 0.0, 0.0)
}

/// On the page, and in the console for `scripts/test-browser`.
fn say(text: &str) {
    web_sys::console::log_1(&text.into());
    if let Some(paragraph) = element("p") {
        paragraph.set_text_content(Some(text));
    }
}
