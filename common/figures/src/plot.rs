//! Line plots, as SVG.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use crate::file::save;

const SIZE: (u32, u32) = (720, 400);
const FONT: &str = "sans-serif";
/// The top of the legend's first line, and the distance from each to the next, in pixels.
const LEGEND_TOP: i32 = 50;
const LEGEND_SPACING: usize = 22;
/// The share of the data's extent that is left free at each end of an axis.
const PADDING: f64 = 0.04;

/// An axis with its label. Its range comes from the data.
pub struct Axis {
    label: String,
    log: bool,
}

impl Axis {
    /// An axis on which equal differences look equal.
    pub fn linear(label: &str) -> Self {
        Self { label: label.into(), log: false }
    }

    /// An axis on which equal ratios look equal.
    pub fn log(label: &str) -> Self {
        Self { label: label.into(), log: true }
    }

    fn shows(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.log)
    }

    /// A label for a tick. Over a wide logarithmic range, labels at 6, 7, 8 and 9 would collide.
    fn label(&self, value: f64, range: &Range<f64>) -> String {
        let is_wide = self.log && range.end / range.start > 5.0;
        let is_major = format!("{value:.0e}").starts_with(['1', '2', '5']);
        if is_wide && !is_major { String::new() } else { tick(value) }
    }

    fn range(&self, values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
        let places = values.map(|value| if self.log { value.ln() } else { value });
        let low = places.clone().reduce(f64::min).unwrap_or(0.0);
        let high = places.reduce(f64::max).unwrap_or(0.0);
        let padding = if high > low { PADDING * (high - low) } else { 1.0 };
        let value = |place: f64| if self.log { place.exp() } else { place };
        value(low - padding)..value(high + padding)
    }
}

/// Some lines over the same axes, with a legend.
pub struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    lines: Vec<(String, Vec<(f64, f64)>)>,
}

impl Plot {
    /// A plot with no lines yet.
    pub fn new(title: &str, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, lines: Vec::new() }
    }

    /// Adds a line through these points, less any that the axes cannot show.
    pub fn line(&mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> &mut Self {
        let points = points.into_iter().filter(|&(x, y)| self.x.shows(x) && self.y.shows(y));
        self.lines.push((name.into(), points.collect()));
        self
    }

    /// Writes an SVG file.
    pub fn save_svg(&self, path: &Path) -> Result<()> {
        let points = || self.lines.iter().flat_map(|(_, points)| points);
        let x = self.x.range(points().map(|point| point.0));
        let y = self.y.range(points().map(|point| point.1));
        save(path, |file| {
            let svg = match (self.x.log, self.y.log) {
                (false, false) => self.draw(x, y),
                (false, true) => self.draw(x, y.log_scale()),
                (true, false) => self.draw(x.log_scale(), y),
                (true, true) => self.draw(x.log_scale(), y.log_scale()),
            };
            Ok(file.write_all(svg?.as_bytes())?)
        })
    }

    fn draw<X, Y>(&self, x: X, y: Y) -> Result<String>
    where
        X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        page.fill(&WHITE)?;
        let (left, legend) = page.split_horizontally(SIZE.0 * 3 / 4);
        let mut chart = ChartBuilder::on(&left)
            .caption(&self.title, (FONT, 20))
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(68)
            .build_cartesian_2d(x, y)?;
        let (x_range, y_range) = (chart.x_range(), chart.y_range());
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 15))
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_label_formatter(&|&value| self.x.label(value, &x_range))
            .y_label_formatter(&|&value| self.y.label(value, &y_range))
            .draw()?;

        let colours = colorous::CATEGORY10.iter().cycle().map(|c| RGBColor(c.r, c.g, c.b));
        let tops = (LEGEND_TOP..).step_by(LEGEND_SPACING);
        for ((name, points), (colour, top)) in self.lines.iter().zip(colours.zip(tops)) {
            let pen = colour.filled().stroke_width(2);
            chart.draw_series(LineSeries::new(points.iter().copied(), pen).point_size(2))?;
            legend.draw(&PathElement::new([(0, top + 6), (18, top + 6)], pen))?;
            legend.draw(&Text::new(name.as_str(), (24, top), (FONT, 15)))?;
        }
        page.present()?;
        // All of these borrow the text.
        drop((chart, left, legend, page));
        Ok(svg)
    }
}

/// A short label, free of the noise in a tick's last digits.
fn tick(value: f64) -> String {
    let value: f64 = format!("{value:.6e}").parse().unwrap_or(value);
    let is_plain = value == 0.0 || (1e-3..1e5).contains(&value.abs());
    if is_plain { format!("{value}") } else { format!("{value:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_data_and_names_still_make_a_plot() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("plot.svg");
        let mut plot = Plot::new("title", Axis::linear("x"), Axis::log("y"));
        plot.save_svg(&path)?;
        plot.line("a < b", [(1.0, 1e-9), (2.0, 0.0), (f64::NAN, 1.0)]).save_svg(&path)?;
        let svg = std::fs::read_to_string(path)?;
        assert_eq!(svg.matches("<circle").count(), 1);
        assert!(svg.contains("a &lt; b") && svg.contains("1e-9"));
        Ok(())
    }

    #[test]
    fn only_a_wide_log_axis_drops_labels() {
        let labels = |range| [50.0, 60.0].map(|value| Axis::log("x").label(value, &range));
        assert_eq!(labels(8.0..512.0), ["50", ""]);
        assert_eq!(labels(40.0..70.0), ["50", "60"]);
    }

    #[test]
    fn ticks_are_short() {
        assert_eq!([0.1 + 0.2, 0.0, 2048.0, 1e-7].map(tick), ["0.3", "0", "2048", "1e-7"]);
    }
}
