//! Runs a campaign on a pool of threads.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::{Result, anyhow, bail};
use jarlab_engine::Refusal;
use jarlab_engine::mutating::{Campaign, Judge, Report, Task, describe_tally};
use jarlab_engine::wording::percent;

use crate::status_line::StatusLine;
use crate::test_run::lacking;

/// Each thread opens a judge of its own.
pub fn run_campaign(
    campaign: &mut Campaign,
    jobs: usize,
    open: impl Fn() -> Result<Judge, Refusal> + Sync,
) -> Result<()> {
    let (sender, reports) = mpsc::channel();
    thread::scope(|scope| {
        let start = |seat| {
            let ((tasks, inbox), sender, open) = (mpsc::channel(), sender.clone(), &open);
            // The outer thread is there to tell of a panic.
            scope.spawn(move || {
                let worker =
                    thread::scope(|inner| inner.spawn(|| work(seat, open, inbox, &sender)).join());
                _ = worker.map_err(|_| sender.send((seat, None)));
            });
            tasks
        };
        let (mut seats, status) = ((0..jobs).map(start).collect::<Vec<_>>(), StatusLine::new());
        let mut idle: Vec<usize> = (0..jobs).collect();
        while !campaign.is_finished() {
            idle.retain(|&seat| {
                campaign
                    .next_task(seat)
                    .map(|task| seats[seat].send(task))
                    .is_none()
            });
            status.show(|| describe_progress(campaign));
            loop {
                match reports.recv()? {
                    (_, Some(Report::NeedsPacks(names))) => bail!(lacking(&names)),
                    (_, Some(Report::Refused(reason))) => return Err(anyhow!(reason)),
                    (seat, Some(Report::Done)) => {
                        campaign.add(seat, Report::Done);
                        break idle.push(seat);
                    }
                    (seat, Some(report)) => campaign.add(seat, report),
                    (seat, None) => {
                        campaign.abandon(seat);
                        seats[seat] = start(seat);
                        idle.retain(|&it| it != seat);
                        break idle.push(seat);
                    }
                }
            }
        }
        Ok(())
    })
}

fn work(
    seat: usize,
    open: impl Fn() -> Result<Judge, Refusal>,
    tasks: Receiver<Task>,
    reports: &Sender<(usize, Option<Report>)>,
) {
    let mut judge = match open() {
        Ok(judge) => judge,
        Err(refusal) => {
            _ = reports.send((seat, Some(Report::Refused(refusal.to_string()))));
            return;
        }
    };
    for task in tasks {
        judge.start(task);
        while let Some(report) = judge.advance() {
            let is_stuck = matches!(report, Report::NeedsPacks(_) | Report::Refused(_));
            if report != Report::Working && reports.send((seat, Some(report))).is_err() || is_stuck
            {
                return;
            }
        }
    }
}

fn describe_progress(campaign: &Campaign) -> String {
    let progress = campaign.progress();
    if progress.surveyed < progress.test_classes {
        return format!(
            "The original: {} of {} test classes",
            progress.surveyed, progress.test_classes
        );
    }
    let tally = campaign.tally(campaign.mutants().into_iter());
    format!(
        "{} done; {}",
        percent(progress.share),
        describe_tally(tally)
    )
}
