//! One axis of the cluster view, as it lies in the frame.

use crate::wording::number;

/// Pixels that are kept free beyond the outermost points.
const MARGIN: f64 = 16.0;
const TICK_GAP: f64 = 56.0;

pub struct Axis {
    is_logarithmic: bool,
    /// A value appears at `offset + factor * scaled(value)`.
    offset: f64,
    factor: f64,
}

impl Axis {
    /// The least of the values appears near the pixel `from`, and the greatest near `to`.
    pub fn new(
        values: impl Iterator<Item = f64>,
        is_logarithmic: bool,
        from: f64,
        to: f64,
    ) -> Axis {
        let scaled = values.map(|value| if is_logarithmic { value.ln_1p() } else { value });
        let (least, most) = scaled.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| {
            (least.min(it), most.max(it))
        });
        let (least, most) = if most > least {
            (least, most)
        } else {
            (least - 1.0, least + 1.0)
        };
        let margin = MARGIN.copysign(to - from);
        let factor = (to - from - 2.0 * margin) / (most - least);
        Axis {
            is_logarithmic,
            offset: from + margin - factor * least,
            factor,
        }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        self.offset
            + self.factor
                * if self.is_logarithmic {
                    value.ln_1p()
                } else {
                    value
                }
    }

    fn value(&self, pixel: f64) -> f64 {
        let scaled = (pixel - self.offset) / self.factor;
        (if self.is_logarithmic {
            scaled.exp_m1()
        } else {
            scaled
        })
        .clamp(0.0, 1e18)
    }

    /// Round values between two pixels, with their labels.
    pub fn ticks(&self, from: f64, to: f64) -> Vec<(f64, String)> {
        let (least, most) = (self.value(from), self.value(to));
        let rounds = |first: i32| {
            (first..19).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10f64.powi(power)))
        };
        let least_step = (most - least) * TICK_GAP / (to - from).abs().max(1.0);
        let step = rounds(-4).find(|&step| step >= least_step).unwrap_or(1.0);
        let values: Vec<f64> = match self.is_logarithmic && most > 10.0 * (least + 1.0) {
            true => [0.0].into_iter().chain(rounds(0).step_by(3)).collect(),
            false => (0..60)
                .map(|index| ((least / step).ceil() + f64::from(index)) * step)
                .collect(),
        };
        let label = |value: f64| match value {
            1e7.. if self.is_logarithmic => format!("{value:e}"),
            _ if value.fract() == 0.0 && value < 1e9 => number(value as usize),
            _ => ((value * 1e4).round() / 1e4).to_string(),
        };
        let visible = values
            .into_iter()
            .filter(|value| (least..=most).contains(value) && most > least);
        visible
            .map(|value| (self.pixel(value), label(value)))
            .collect()
    }
}
