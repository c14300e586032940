//! Makes up literals, and changes them a little. It draws on those of the tests and of the mutant's own code.

use jarlab_program::bytecode::Type;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashSet;

use crate::scenario::Value;

const SMALL_NUMBERS: [i64; 8] = [0, 1, -1, 2, 3, 5, 10, 100];
const LETTERS: &str = "aAzZ019 -+._,:/\"'\\\t\n";
/// No text grows by more than this at once.
const MOST_ADDED_LETTERS: i64 = 300;

pub struct Literals {
    pub random: Pcg32,
    /// Those of the code near the mutant, and those of the tests.
    near: Pool,
    tested: Pool,
}

#[derive(Default)]
struct Pool {
    wholes: Vec<i64>,
    decimals: Vec<f64>,
    texts: Vec<String>,
}

impl Pool {
    fn of<'a>(values: impl Iterator<Item = &'a Value>) -> Pool {
        let (mut pool, mut seen) = (Pool::default(), FxHashSet::default());
        for value in values.filter(|&it| seen.insert(it)) {
            match value {
                Value::Whole(_, number) => pool.wholes.push(*number),
                Value::Decimal(_, bits) => pool.decimals.push(f64::from_bits(*bits)),
                Value::Text(text) => pool.texts.push(text.to_string()),
                _ => {}
            }
        }
        pool
    }
}

impl Literals {
    pub fn new<'a>(seed: u64, near: &[Value], tested: impl Iterator<Item = &'a Value>) -> Literals {
        Literals {
            random: Pcg32::seed_from_u64(seed),
            near: Pool::of(near.iter()),
            tested: Pool::of(tested),
        }
    }

    /// Whether it is a text or a number that the tests do not have.
    pub fn is_made_up(&self, value: &Value) -> bool {
        match value {
            Value::Whole(_, number) => !self.tested.wholes.contains(number),
            Value::Decimal(_, bits) => !self.tested.decimals.contains(&f64::from_bits(*bits)),
            Value::Text(text) => self.tested.texts.iter().all(|it| **it != **text),
            _ => false,
        }
    }

    fn draw<T: Clone>(&mut self, list: impl Fn(&Pool) -> &Vec<T>) -> Option<T> {
        let [near, tested] = [list(&self.near), list(&self.tested)];
        let is_near = !near.is_empty() && (tested.is_empty() || self.random.random());
        (if is_near { near } else { tested })
            .choose(&mut self.random)
            .cloned()
    }

    /// `kind` is a primitive type.
    pub fn primitive(&mut self, kind: Type) -> Value {
        match kind {
            Type::Boolean => Value::Whole(kind, self.random.random_range(0..2)),
            Type::Char => Value::Whole(kind, (self.letter() as i64).min(0xd7ff)),
            Type::Float | Type::Double => {
                let drawn = self
                    .random
                    .random_ratio(2, 3)
                    .then(|| self.draw(|it| &it.decimals));
                decimal(
                    kind,
                    drawn
                        .flatten()
                        .unwrap_or_else(|| self.number(Type::Int) as f64 / 2.0),
                )
            }
            _ => whole(kind, self.number(kind)),
        }
    }

    fn number(&mut self, kind: Type) -> i64 {
        let small = SMALL_NUMBERS[self.random.random_range(0..SMALL_NUMBERS.len())];
        match self.random.random_range(0..16) {
            0 => [*range_of(kind).start(), *range_of(kind).end()][self.random.random_range(0..2)],
            1..7 => small,
            7..13 => self.draw(|it| &it.wholes).unwrap_or(small),
            _ => (self.draw(|it| &it.wholes).unwrap_or(small))
                .saturating_add(self.random.random_range(-1..=1)),
        }
    }

    fn letter(&mut self) -> char {
        let drawn = match self.random.random_range(0..3) {
            0 => (self
                .near
                .wholes
                .choose(&mut self.random)
                .filter(|it| (9..0x3000).contains(*it))
                .copied())
            .and_then(|it| {
                char::from_u32(
                    (it + self.random.random_range(-1..=1)
                        * i64::from(self.random.random_ratio(1, 3))) as u32,
                )
            }),
            1 => self
                .draw(|it| &it.texts)
                .and_then(|it| Vec::from_iter(it.chars()).choose(&mut self.random).copied()),
            _ => None,
        };
        drawn.unwrap_or_else(|| {
            LETTERS.as_bytes()[self.random.random_range(0..LETTERS.len())].into()
        })
    }

    pub fn text(&mut self) -> String {
        match self.random.random_range(0..8) {
            0 => String::new(),
            1 => self.letter().into(),
            _ => self.draw(|it| &it.texts).unwrap_or_else(|| "a".to_owned()),
        }
    }

    /// `gap` is what a comparison lacked of being between equal values.
    pub fn near(&mut self, value: &Value, gap: Option<i64>) -> Value {
        let sign = if self.random.random() { 1 } else { -1 };
        let step = gap.filter(|_| self.random.random()).map(|it| it * sign);
        match *value {
            Value::Whole(Type::Boolean, truth) => Value::Whole(Type::Boolean, 1 - truth),
            Value::Whole(kind, number) => match (step, self.random.random_range(0..6)) {
                (Some(step), _) => whole(kind, number.saturating_add(step)),
                (_, 0 | 1) => whole(kind, number.saturating_add(sign)),
                (_, 2) => whole(kind, number.saturating_neg()),
                _ => self.primitive(kind),
            },
            Value::Decimal(kind, bits) => match self.random.random_range(0..5) {
                0 => decimal(kind, f64::from_bits(bits) + sign as f64),
                1 => decimal(kind, -f64::from_bits(bits)),
                _ => self.primitive(kind),
            },
            Value::Text(ref text) => Value::text(&self.near_text(text, step)),
            _ => value.clone(),
        }
    }

    fn near_text(&mut self, text: &str, step: Option<i64>) -> String {
        let mut letters = Vec::from_iter(text.chars());
        let length = letters.len();
        let at = match self.random.random_range(0..4) {
            0 => 0,
            1 => length,
            _ => self.random.random_range(0..=length),
        };
        let within = at.min(length.saturating_sub(1))..length.min(at + 1);
        let own = letters.get(within.start).copied();
        let (range, with): (_, String) = match (step, self.random.random_range(0..12)) {
            (Some(step), 0..4) if (1..MOST_ADDED_LETTERS).contains(&step) => {
                (at..at, own.unwrap_or('a').to_string().repeat(step as usize))
            }
            (Some(step @ ..0), 0..4) => (
                at.saturating_sub(step.unsigned_abs() as usize)..at,
                String::new(),
            ),
            (Some(step), 4..7) => {
                let shifted =
                    own.and_then(|it| char::from_u32(u32::try_from(it as i64 + step).ok()?));
                (within, shifted.into_iter().collect())
            }
            (_, 0) => (0..length, self.text()),
            (_, 1) => (at..length, String::new()),
            (_, 2) => (0..at, String::new()),
            (_, 3) => (within, String::new()),
            (_, 4 | 5) => (within, self.letter().into()),
            (_, 6 | 7) => (at..at, self.letter().into()),
            (_, 8) => (at..at, self.text()),
            (_, 9) if text.chars().any(char::is_uppercase) => (0..length, text.to_lowercase()),
            (_, 9) => (0..length, text.to_uppercase()),
            _ => {
                let start = (at..length)
                    .chain(0..at)
                    .find(|&it| letters[it].is_ascii_digit())
                    .unwrap_or(at);
                let digits = letters[start..]
                    .iter()
                    .take_while(|it| it.is_ascii_digit())
                    .count();
                (start..start + digits, self.number(Type::Int).to_string())
            }
        };
        letters.splice(range, with.chars());
        String::from_iter(letters)
    }
}

fn range_of(kind: Type) -> std::ops::RangeInclusive<i64> {
    match kind {
        Type::Byte => i8::MIN.into()..=i8::MAX.into(),
        Type::Char => 0..=u16::MAX.into(),
        Type::Short => i16::MIN.into()..=i16::MAX.into(),
        Type::Int => i32::MIN.into()..=i32::MAX.into(),
        _ => i64::MIN..=i64::MAX,
    }
}

fn whole(kind: Type, number: i64) -> Value {
    Value::Whole(
        kind,
        number.clamp(*range_of(kind).start(), *range_of(kind).end()),
    )
}

fn decimal(kind: Type, number: f64) -> Value {
    let number = if kind == Type::Float {
        f64::from(number as f32)
    } else {
        number
    };
    Value::Decimal(kind, number.to_bits())
}
