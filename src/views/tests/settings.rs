//! The settings of the next run.

use std::collections::BTreeMap;

use jarlab_engine::testing::{TestSettings, format_start, parse_start};
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::{Check, Entry, Field};

const MILLION: u64 = 1_000_000;
/// Days of work, and still a number that JavaScript holds exactly.
const MOST_MILLIONS: f64 = 1e8;

type Spell = fn(&TestSettings) -> String;
type Apply = fn(&mut TestSettings, &str) -> Result<(), String>;

#[component]
pub(super) fn RunSettings() -> impl IntoView {
    let lab = Lab::get();
    let settings = lab.testing.settings;
    let field = move |title: &'static str, hint: &str, lines: u8, spell: Spell, change: Apply| {
        let value = Signal::derive(move || spell(&settings.read()));
        let apply = move |text: &str| lab.choose(|it| change(&mut it.tests, text));
        view! { <Field title hint=hint.to_owned() entry=Entry::Lines(lines) value apply/> }
    };
    let line =
        move |title, hint: &str, spell: Spell, apply: Apply| field(title, hint, 1, spell, apply);
    let block = move |title, spell: Spell, apply: Apply| {
        field(title, "One key=value to a line.", 3, spell, apply)
    };
    view! {
        <div class="columns scrolls run-settings">
            <div>
                <h2>"Which tests"</h2>
                <Check label="Follow the project’s Maven or Gradle build" checked=Signal::derive(move || settings.read().follows_build) set=move |it: bool| lab.choose(|choices| choices.tests.follows_build = it)/>
                {line("Include classes", "Patterns such as *IT or a.b.*, with commas. By default the build’s, or else Test*, *Test, *Tests and *TestCase.", |it| it.includes.join(", "), |it, text| set(&mut it.includes, comma_list(text)))}
                {line("Exclude classes", "Patterns, with commas. They add to the build’s.", |it| it.excludes.join(", "), |it, text| set(&mut it.excludes, comma_list(text)))}
                {line("Include tags", "Tags, tag expressions, JUnit 4 categories or TestNG groups, with commas.", |it| it.included_tags.join(", "), |it, text| set(&mut it.included_tags, comma_list(text)))}
                {line("Exclude tags", "Likewise.", |it| it.excluded_tags.join(", "), |it, text| set(&mut it.excluded_tags, comma_list(text)))}
                {line("Test programs", "Classes whose main method is a test, by their full names.", |it| it.programs.join(", "), |it, text| set(&mut it.programs, comma_list(text)))}
                {line("Step budget for each test, in millions", "A step is a call or a turn of a loop. HotSpot takes a few hundred million in a second.", |it| (it.step_budget as f64 / MILLION as f64).to_string(), |it, text| set(&mut it.step_budget, steps(text)?))}
            </div>
            <div>
                <h2>"What they see"</h2>
                {line("Locale", "Such as en-US or de-DE.", |it| it.locale.clone(), |it, text| set(&mut it.locale, or_default(text, TestSettings::default().locale)))}
                {line("Time zone", "Such as UTC or Europe/Paris.", |it| it.time_zone.clone(), |it, text| set(&mut it.time_zone, or_default(text, TestSettings::default().time_zone)))}
                {line("Clock starts at", "A fixed moment, so that every run gives the same results.", |it| format_start(it.start_millis), |it, text| set(&mut it.start_millis, parse_start(text)?))}
                {block("System properties", |it| lines_of(&it.properties), |it, text| set(&mut it.properties, pairs(text)))}
                {block("Environment", |it| lines_of(&it.environment), |it, text| set(&mut it.environment, pairs(text)))}
            </div>
        </div>
    }
}

fn set<T>(setting: &mut T, value: T) -> Result<(), String> {
    *setting = value;
    Ok(())
}

pub fn comma_list(text: &str) -> Vec<String> {
    text.split([',', ';', '\n'])
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

fn lines_of(pairs: &BTreeMap<String, String>) -> String {
    let lines = pairs.iter().map(|(key, value)| format!("{key}={value}"));
    Vec::from_iter(lines).join("\n")
}

fn pairs(text: &str) -> BTreeMap<String, String> {
    let lines = text
        .lines()
        .map(|line| line.trim().trim_start_matches("-D"))
        .filter(|line| !line.is_empty());
    lines
        .map(|line| line.split_once('=').unwrap_or((line, "")))
        .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
        .collect()
}

fn or_default(text: &str, default: String) -> String {
    Some(text.trim().to_owned())
        .filter(|it| !it.is_empty())
        .unwrap_or(default)
}

fn steps(millions: &str) -> Result<u64, String> {
    let number = millions
        .trim()
        .parse()
        .ok()
        .filter(|it: &f64| (0.1..=MOST_MILLIONS).contains(it));
    number
        .map(|it| (it * MILLION as f64) as u64)
        .ok_or_else(|| "Write a plain number of at least 0.1, such as 2000.".to_owned())
}
