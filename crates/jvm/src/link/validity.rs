//! How long a link holds: for good, or on an [`Assumption`] that a rollback can take away.

use fixedbitset::FixedBitSet;

use crate::Vm;
use crate::checkpoint::Named;
use crate::classes::{Class, ClassId};
use crate::code::{Assumption, Assumptions, Op, Provisional, RevocableLink, Site, SiteKind};
use crate::flow::Flow;
use crate::memory::Root;

/// What a link relies on, apart from the class that its constant names.
#[derive(Clone, Copy)]
pub(super) enum Validity {
    WithNames,
    Initialized(ClassId),
    WhileInitializing(ClassId),
    WithMirror(ClassId),
    WithRoot(Root),
    /// The link rests on what linking this very op has done.
    UntilRollback,
}

/// What held at the first checkpoint. No rollback goes further back, so it holds for good.
pub(crate) struct Baseline {
    initialized: FixedBitSet,
    mirrored: FixedBitSet,
    dictionary: usize,
    grants: usize,
    roots_end: u32,
}

impl Baseline {
    pub fn of(vm: &Vm) -> Baseline {
        let classes_where = |holds: &dyn Fn(&Class) -> bool| {
            let classes = vm.classes.iter().filter(|it| holds(it));
            classes.map(|it| it.id.0 as usize).collect()
        };
        Baseline {
            initialized: classes_where(&|it| vm.is_initialized(it)),
            mirrored: classes_where(&|it| vm.has_mirror(it)),
            dictionary: vm.journal.dictionary.len(),
            grants: vm.journal.grants.len(),
            roots_end: vm.state.heap.used()[0].end,
        }
    }
}

impl Vm {
    /// `grants` is how many of the journal's its access relies on.
    pub(super) fn install_link(
        &mut self,
        from: &Class,
        site: Site,
        op: Op,
        validity: Validity,
        grants: usize,
    ) -> Flow<()> {
        let pc = self.state.threads.running.pc;
        let (to, address) = match op {
            Op::GetStatic(it) => (0, Some(it.address)),
            Op::CallWithAppendix { entry, address, .. } => (entry.into(), Some(address)),
            Op::CallStatic { entry, .. } => (entry.into(), None),
            Op::Const { bits, .. } => (bits.into(), None),
            Op::ConstWide { bits, .. } => (bits, None),
            _ => (0, None),
        };
        let granted = (self.baseline.as_ref()).and_then(|it| (grants > it.grants).then_some(pc));
        let Some(assumption) =
            self.assumption_of(from, site, validity, granted, Assumption::Linked { pc, to })?
        else {
            self.code.ops[pc as usize] = op;
            self.code.assumptions.forget_link(pc);
            return Ok(());
        };
        let address = address.filter(|_| matches!(assumption, Assumption::Linked { .. }));
        let assumption = self.code.assumptions.id(assumption);
        let word = match validity {
            Validity::WhileInitializing(class) => {
                self.state.provisional.push(Provisional {
                    class,
                    pc,
                    site,
                    assumption,
                });
                Assumptions::HOLDS_FOR_THIS_THREAD
            }
            _ => address.unwrap_or(Assumptions::HOLDS),
        };
        let link = RevocableLink {
            op,
            assumption,
            has_address: address.is_some(),
        };
        self.code.assumptions.set(assumption, word);
        self.code.assumptions.record_link(pc, link);
        self.code.patch(pc, op);
        Ok(())
    }

    /// Takes the provisional links back before another thread runs, which has to wait for the classes that this one is
    /// initialising.
    pub(crate) fn withdraw_provisional_links(&mut self) {
        for link in self.state.provisional.drain(..) {
            self.code.patch(link.pc, Op::Link(link.site));
            self.code.assumptions.set(link.assumption, 0);
        }
    }

    /// Returns `None` for a link that holds for good. `own` is the assumption that only this op has.
    fn assumption_of(
        &mut self,
        from: &Class,
        site: Site,
        validity: Validity,
        granted: Option<u32>,
        own: Assumption,
    ) -> Flow<Option<Assumption>> {
        let baseline = self.baseline.as_ref();
        let is_open =
            |is_settled: &dyn Fn(&Baseline) -> bool| baseline.is_some_and(|it| !is_settled(it));
        let initialized = match validity {
            Validity::WhileInitializing(class) => Some(class),
            _ if baseline.is_none() => return Ok(None),
            Validity::UntilRollback => return Ok(Some(own)),
            Validity::WithRoot(root) => {
                return Ok(is_open(&|it| root.0 < it.roots_end).then_some(own));
            }
            Validity::WithMirror(class) => {
                let is_open = is_open(&|it| it.mirrored.contains(class.0 as usize))
                    || granted.is_some()
                    || site.kind == SiteKind::Constant && !self.has_settled_name(from, class);
                return Ok(is_open.then_some(own));
            }
            Validity::Initialized(class) => {
                is_open(&|it| it.initialized.contains(class.0 as usize)).then_some(class)
            }
            Validity::WithNames => None,
        };
        let pool = &from.definition.pool;
        let name = match site.kind {
            SiteKind::GetStatic
            | SiteKind::PutStatic
            | SiteKind::GetField
            | SiteKind::PutField
            | SiteKind::Invoke(_) => &pool.member(site.constant)?.owner,
            _ => pool.class(site.constant)?,
        };
        let class = self.resolve_class(from, name)?;
        let named = (!self.has_settled_name(from, class)).then_some((from.loader, class));
        let assumption = Assumption::Classes {
            named,
            initialized,
            granted,
        };
        Ok((named.is_some() || initialized.is_some() || granted.is_some()).then_some(assumption))
    }

    /// Whether the name of `class` stands for it in the constants of `from`, whatever is rolled back.
    fn has_settled_name(&self, from: &Class, class: ClassId) -> bool {
        let elements = std::iter::successors(Some(class), |&it| self.classes[it].element);
        let class = &self.classes[elements.last().unwrap_or(class)];
        let is_asked_of_library = from.loader.is_boot() || class.name.starts_with("java/");
        let dictionary = &self.journal.dictionary;
        let was_known = |baseline: &Baseline| {
            let index = dictionary.get_index_of(&Named(from.loader, &class.name));
            index.is_some_and(|it| it < baseline.dictionary)
        };
        class.id == from.id
            || Some(class.id) == from.host
            || self.classes.known.primitives.contains(&class.id)
            || is_asked_of_library && self.classes.in_library(&class.name) == Some(class.id)
            || self.baseline.as_ref().is_none_or(was_known)
    }
}
