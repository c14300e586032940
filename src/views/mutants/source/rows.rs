//! A file line by line, with its coverage in the margin and its gaps under their lines.

use jarlab_engine::mutating::{
    FileCoverage, Gap, MutantId, Rank, SourceRow, Tally, Tone, Verdict, describe_tally, toned_lines,
};
use jarlab_engine::wording::{count, number};
use leptos::html::Div;
use leptos::prelude::*;

use crate::views::mutants::board::{Board, verdict_badge, verdict_sign};
use crate::widgets::growing_list;

/// What the rows of one file share.
#[derive(Clone, Copy)]
struct Sheet {
    board: Board,
    shown: Memo<Option<MutantId>>,
    coverage: Memo<FileCoverage>,
    gaps: Memo<Vec<Gap>>,
    can_tick: bool,
}

/// `file` is an index of the board's files. The row of the `shown` mutant stays in view, and lists all its mutants.
#[component]
pub fn MutatedSource(
    board: Board,
    file: Memo<Option<usize>>,
    shown: Memo<Option<MutantId>>,
    #[prop(optional)] can_tick: bool,
) -> impl IntoView {
    let lab = board.lab;
    let name = Memo::new(move |_| Some(board.files()[file.get()?].name.clone()));
    let source = lab.source(name);
    let coverage = Memo::new(move |_| {
        let run = (lab.testing.phase.read().is_finished()).then(|| lab.testing.results.read());
        let of_file = |file: usize| FileCoverage::of(&board.files()[file], run.as_deref());
        file.get().map(of_file).unwrap_or_default()
    });
    let gaps = Memo::new(move |_| {
        let (gaps, file) = (board.gaps.read(), file.get());
        Vec::from_iter(
            gaps.iter()
                .filter(|it| board.file_of(it.lead()) == file)
                .cloned(),
        )
    });
    let sheet = Sheet {
        board,
        shown,
        coverage,
        gaps,
        can_tick,
    };
    let frame = NodeRef::<Div>::new();
    Effect::new(move || {
        source.track();
        shown.track();
        request_animation_frame(move || _ = reveal_current(frame));
    });
    let content = move || {
        let (index, Some(source)) = (file.get()?, source.get()) else {
            return Some(view! { <p class="empty">"Reading the source…"</p> }.into_any());
        };
        let file = &board.files()[index];
        let (rows, is_source) = file.rows(&board.list(), source.as_ref());
        let remark = match (is_source, &source) {
            (true, _) => "",
            (false, None) => " Only an outline. Add the sources under Inputs.",
            (false, Some(_)) => " Only an outline, as the classes’ lines do not fit the source.",
        };
        let toned = source.filter(|_| is_source).map(|it| toned_lines(&it.0));
        let mut toned = toned.into_iter().flatten();
        let rows = rows.into_iter().map(|it| {
            let text = toned
                .next()
                .unwrap_or_else(|| vec![(Tone::Code, it.text.clone())]);
            row(sheet, it, text)
        });
        let rows = rows.collect_view();
        Some(view! { <p class="heading">{file.path.clone()}<small>{remark}</small></p><div class="lines">{rows}</div> }.into_any())
    };
    view! { <div node_ref=frame class="listing mutated" role="region" aria-label="The source with its mutants" tabindex="0">{content}</div> }
}

fn reveal_current(frame: NodeRef<Div>) -> Option<()> {
    /// The heading hides what lies above this.
    const MARGIN: f64 = 36.0;

    let frame = frame.try_get_untracked().flatten()?;
    let row = frame.query_selector(".current").ok()??;
    let (row, outer) = (
        row.get_bounding_client_rect(),
        frame.get_bounding_client_rect(),
    );
    if row.top() < outer.top() + MARGIN || row.bottom() > outer.bottom() {
        let distance = row.top() - outer.top() - (outer.height() / 3.0).max(MARGIN);
        frame.set_scroll_top(frame.scroll_top() + distance as i32);
    }
    Some(())
}

fn row(sheet: Sheet, row: SourceRow, text: Vec<(Tone, String)>) -> AnyView {
    if row.is_heading {
        return view! { <div class="method">{row.text}</div> }.into_any();
    }
    let stretch = |(tone, text): (Tone, String)| {
        let class = [None, Some("tok-comment"), Some("tok-string")][tone as usize];
        view! { <span class=class>{text}</span> }
    };
    let (board, line, first) = (sheet.board, row.number, row.mutants.first().copied());
    let row = StoredValue::new(row);
    let coverage = Memo::new(move |_| {
        (sheet.coverage.read()).of_row(&row.read_value(), &board.list(), |it| board.verdict(it))
    });
    let code = view! {
        <div class=move || coverage.get().name()>
            <span class="gutter">{line}</span>
            <span class="sign" title=move || coverage.get().meaning()>{move || coverage.get().sign()}</span>
            <span>{text.into_iter().map(stretch).collect_view()}</span>
            {first.map(|first| tally_button(board, row, first))}
        </div>
    };
    if first.is_none() {
        return code.into_any();
    }
    let has = move |mutant: MutantId| row.read_value().mutants.binary_search(&mutant).is_ok();
    let is_current = Memo::new(move |_| sheet.shown.get().is_some_and(has));
    let gaps = Memo::new(move |_| {
        Vec::from_iter(
            sheet
                .gaps
                .read()
                .iter()
                .filter(|it| has(it.lead()))
                .cloned(),
        )
    });
    let chip = move |&mutant: &MutantId| {
        let badge = move || match board.verdict(mutant) {
            Some(verdict) => verdict_badge(verdict, board.change(mutant)).into_any(),
            None => view! { <span class="badge">{board.change(mutant)}</span> }.into_any(),
        };
        let (is_shown, verdict) = (
            move || sheet.shown.get() == Some(mutant),
            move || board.verdict(mutant).map(Verdict::name),
        );
        view! { <li><button class="filter" title=verdict aria-pressed=move || is_shown().to_string() on:click=move |_| board.select(mutant)>{badge}</button></li> }
    };
    let all_mutants = move || {
        let mutants = is_current.get().then(|| row.read_value().mutants.clone())?;
        // A lone gap has said it all.
        (mutants.len() > 1 || gaps.read().is_empty())
            .then(|| growing_list("on-line", mutants, chip))
    };
    view! {
        <section class:current=is_current>
            {code}
            {move || gaps.get().into_iter().map(|gap| item(sheet, gap)).collect_view()}
            {all_mutants}
        </section>
    }
    .into_any()
}

/// How many of a row's mutants have each verdict. It is no stop for the Tab key, since the list has the same mutants.
fn tally_button(board: Board, row: StoredValue<SourceRow>, first: MutantId) -> impl IntoView {
    let tally = Memo::new(move |_| {
        Tally::from_iter(row.read_value().mutants.iter().map(|&it| board.verdict(it)))
    });
    let signs = move || {
        let tally = tally.get();
        let counts = Verdict::ALL.map(|it| (verdict_sign(it), tally.count(it)));
        let counts = counts
            .into_iter()
            .chain([("·", tally.pending)])
            .filter(|it| it.1 > 0);
        Vec::from_iter(counts.map(|(sign, total)| format!("{sign}{total}"))).join(" ")
    };
    let select = move |_| {
        let worst = untrack(|| {
            row.read_value()
                .mutants
                .iter()
                .copied()
                .min_by_key(|&it| board.verdict(it))
        });
        board.select(worst.unwrap_or(first));
    };
    let title = move || describe_tally(tally.get());
    view! { <button class="link tally" tabindex="-1" title=title on:click=select>{signs}</button> }
}

fn item(sheet: Sheet, gap: Gap) -> impl IntoView {
    let (board, lead, is_minor) = (sheet.board, gap.lead(), gap.rank != Rank::First);
    let more =
        (gap.mutants.len() > 1).then(|| format!("and {} more", number(gap.mutants.len() - 1)));
    let remarks = [
        more,
        gap.rank.label().map(|it| format!("({it})")),
        gap.summary(&board.list()).map(|it| format!("— {it}")),
    ];
    let remarks = remarks
        .into_iter()
        .flatten()
        .map(|it| view! { " "<small>{it}</small> });
    let label = format!(
        "Tick {} at {}",
        count(gap.mutants.len(), "mutant"),
        board.place(lead)
    );
    let mutants = StoredValue::new(gap.mutants);
    let is_shown = move || {
        sheet
            .shown
            .get()
            .is_some_and(|it| mutants.read_value().contains(&it))
    };
    let tick = move |event| {
        let (mut ticked, mutants) = (board.ticked.write(), mutants.read_value());
        ticked.retain(|it| !mutants.contains(it));
        if event_target_checked(&event) {
            ticked.extend(mutants.iter());
        }
    };
    let tick_box = sheet.can_tick.then(|| {
        view! { <input type="checkbox" aria-label=label title="Tick several gaps to ignore them at once" prop:checked=move || board.ticked.read().contains(&lead) on:change=tick/> }
    });
    view! {
        <p class="gap" class:minor=is_minor class:selected=is_shown>
            {tick_box}
            <button on:click=move |_| board.select(lead)>
                {verdict_badge(gap.verdict, gap.verdict.name().to_owned())}" "<code>{board.change(lead)}</code>{remarks.collect_view()}
            </button>
        </p>
    }
}
