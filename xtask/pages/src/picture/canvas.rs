//! Shapes and text in SVG. Their classes are those of `style.svg`.

use std::fmt::Display;

pub type Point = (f32, f32);

/// The width of every picture, and the space that is left free around its contents.
pub const WIDTH: f32 = 760.0;
pub const MARGIN: f32 = 16.0;

/// The classes for things that have to be told apart. Each also needs a label.
pub const COLOURS: [&str; 4] = ["blue", "orange", "green", "purple"];

/// The width of a character of code, or of a digit, as a share of the font's size.
const CHARACTER: f32 = 0.61;

#[derive(Default)]
pub struct Canvas {
    body: String,
}

impl Canvas {
    pub fn rect(&mut self, class: &str, corner: Point, size: Point) {
        self.rounded(class, corner, size, 0.0);
    }

    pub fn rounded(&mut self, class: &str, (x, y): Point, (width, height): Point, radius: f32) {
        let [x, y, width, height] = [x, y, width, height].map(short);
        let radius = if radius > 0.0 { format!(r#" rx="{}""#, short(radius)) } else { "".into() };
        self.add(format_args!(
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}"{radius}/>"#
        ));
    }

    pub fn line(&mut self, class: &str, points: &[Point]) {
        self.add(format_args!(r#"<path class="line {class}" d="M{}"/>"#, path(points)));
    }

    /// A line in the colour of the border of `class`.
    pub fn stroke(&mut self, class: &str, points: &[Point]) {
        let path = path(points);
        self.add(format_args!(r#"<path class="{class} thick" style="fill:none" d="M{path}"/>"#));
    }

    pub fn polygon(&mut self, class: &str, corners: &[Point]) {
        self.add(format_args!(r#"<path class="{class}" d="M{}z"/>"#, path(corners)));
    }

    pub fn arrow(&mut self, from: Point, to: Point) {
        let path = path(&[from, to]);
        self.add(format_args!(r#"<path class="line" d="M{path}" marker-end="url(#arrow)"/>"#));
    }

    /// `y` is the text's baseline.
    pub fn text(&mut self, class: &str, (x, y): Point, text: impl Display) {
        let ([x, y], text) = ([x, y].map(short), escape(&text.to_string()));
        self.add(format_args!(r#"<text class="{class}" x="{x}" y="{y}">{text}</text>"#));
    }

    /// Text that is centred on a point, and made small enough to fit `width`. If it would then be too
    /// small to read, it is left out.
    pub fn fitted(&mut self, class: &str, (x, y): Point, width: f32, text: impl Display) {
        let text = text.to_string();
        let size = ((width - 2.0) / CHARACTER / text.chars().count() as f32).floor().min(12.0);
        if size >= 7.0 {
            let ([x, y], text) = ([x, y + 0.35 * size].map(short), escape(&text));
            self.add(format_args!(
                r#"<text class="mid {class}" x="{x}" y="{y}" style="font-size:{size}px">{text}</text>"#
            ));
        }
    }

    /// A line of a kernel, without its comment, and cut short if it is wider than `width`.
    pub fn code(&mut self, at: Point, width: f32, line: &str) {
        let code = line.split("//").next().unwrap_or_default().trim();
        self.text("code small", at, shortened(code, (width / (11.0 * CHARACTER)) as usize));
    }

    /// A title from `y` downwards, and under it the `line` of the kernel that is meant.
    pub fn heading(&mut self, y: f32, title: impl Display, line: &str) {
        self.text("title", (MARGIN, y + 10.0), title);
        self.code((MARGIN, y + 28.0), WIDTH - 2.0 * MARGIN, line);
    }

    /// The whole file. `bottom` is where its contents end.
    pub fn finish(self, title: &str, bottom: f32) -> String {
        let (height, title) = ((bottom + MARGIN).ceil(), escape(title));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" \
             width=\"{WIDTH}\" height=\"{height}\">\n<!-- Drawn by `cargo xtask pages`. -->\n\
             <title>{title}</title>\n{}{}</svg>\n",
            include_str!("style.svg").replace('\r', ""),
            self.body
        )
    }

    fn add(&mut self, element: impl Display) {
        self.body += &format!("{element}\n");
    }
}

/// `text` in at most so many characters.
pub fn shortened(text: &str, room: usize) -> String {
    match text.chars().count() <= room {
        true => text.into(),
        false => text.chars().take(room.saturating_sub(1)).chain(['…']).collect(),
    }
}

fn short(number: f32) -> f32 {
    (10.0 * number).round() / 10.0
}

fn path(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|&(x, y)| format!("{} {}", short(x), short(y)))).join(" ")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_stays_text_and_loses_its_comment() {
        let mut canvas = Canvas::default();
        canvas.code((0.0, 0.0), 200.0, "  if (i < n && b) f<T>(); // why");
        assert!(canvas.body.contains(">if (i &lt; n &amp;&amp; b) f&lt;T&gt;();</text>"));
    }
}
