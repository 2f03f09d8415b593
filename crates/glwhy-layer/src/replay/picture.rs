//! Pictures for the report.

use base64::Engine;
use glwhy_checks::evidence::{Rect, Rgba};
use glwhy_report::Picture;

/// The longest side of a picture.
const MOST_PIXELS: usize = 320;

/// `pixel` gives the colour at an index into `area`, whose rows run from the bottom.
pub fn picture(caption: &str, area: Rect, pixel: impl Fn(usize) -> Rgba) -> Option<Picture> {
    picture_within(MOST_PIXELS, caption, area, pixel)
}

/// The same, with another longest side.
pub fn picture_within(side: usize, caption: &str, area: Rect, pixel: impl Fn(usize) -> Rgba) -> Option<Picture> {
    let (width, height) = (usize::try_from(area.width).ok()?, usize::try_from(area.height).ok()?);
    let step = width.max(height).div_ceil(side).max(1);
    let places = (0..height).step_by(step).rev().flat_map(|y| (0..width).step_by(step).map(move |x| y * width + x));
    let bytes: Vec<u8> = places.map(pixel).flat_map(|[red, green, blue, _]| [red, green, blue]).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width.div_ceil(step) as u32, height.div_ceil(step) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&bytes).and_then(|()| writer.finish()).ok()?;
    Some(Picture { caption: caption.to_owned(), png: base64::engine::general_purpose::STANDARD.encode(file) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_picture_is_shrunk_and_turned_upright() {
        let is_top = |at: usize| at / 1000 >= 250;
        let made = picture("", Rect::sized(1000, 500), |at| if is_top(at) { [9; 4] } else { [0; 4] }).unwrap();
        let file = base64::engine::general_purpose::STANDARD.decode(made.png).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        assert_eq!(reader.info().size(), (250, 125));
        assert_eq!(reader.next_row().unwrap().unwrap().data()[..3], [9; 3]);
    }
}
