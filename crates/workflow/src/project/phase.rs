/// How far a run of the tests, or a run on the mutants, has come.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    NotRun,
    Starting,
    Running,
    Paused,
    Cancelled,
    /// With the seconds that the run took.
    Finished(f64),
    /// With the reason.
    Stopped(String),
}

impl Phase {
    pub fn is_busy(&self) -> bool {
        matches!(self, Phase::Starting | Phase::Running)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self, Phase::Finished(_))
    }
}
