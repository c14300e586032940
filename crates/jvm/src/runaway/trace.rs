//! The values that a thread has computed, what each came from, and the decisions that hung on them.

use rustc_hash::FxHashMap;

/// An index of [`Trace::nodes`].
pub(super) type NodeId = u32;

/// A word of a register or of the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Register(u32),
    /// A word of memory, by its address divided by four.
    Memory(u32),
}

impl Word {
    pub fn at(address: u32) -> Word {
        Word::Memory(address / 4)
    }

    fn next(self) -> Word {
        match self {
            Word::Register(index) => Word::Register(index + 1),
            Word::Memory(index) => Word::Memory(index + 1),
        }
    }
}

/// A node has up to two inputs. A missing one is a constant, or a value from before the trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// A copy, a sum, a difference or a constant multiple.
    Linear,
    /// Any other function of its inputs.
    Function,
    /// A value of which nothing is known.
    Unknown,
    /// A decision that holds while its input stays the same, as an address or a receiver does.
    Same,
    /// A decision on whether the first input is less than the second.
    Less,
    /// A decision on whether the two are equal.
    Equal,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub place: TracePoint,
    pub role: Role,
    pub inputs: [Option<NodeId>; 2],
    /// The node's value, or a decision's outcome.
    pub value: u64,
    pub is_wide: bool,
    /// For an object that was made within the trace, the node that made it.
    pub origin: Option<NodeId>,
    /// The cost from the start of the trace to here.
    pub cost: Cost,
}

impl Node {
    pub fn is_decision(&self) -> bool {
        matches!(self.role, Role::Same | Role::Less | Role::Equal)
    }

    /// Whether the two are one step of one path. The outcome counts, since a trace can end right after a decision.
    pub fn repeats(&self, other: &Node) -> bool {
        self.place == other.place && (!self.is_decision() || self.value == other.value)
    }

    pub fn signed(&self) -> i64 {
        self.signed_like(self.value)
    }

    /// Reads the bits as a number of its own width.
    pub fn signed_like(&self, bits: u64) -> i64 {
        match self.is_wide {
            true => bits as i64,
            false => (bits as i32).into(),
        }
    }
}

/// An op, in the frame at some depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TracePoint {
    pub pc: u32,
    pub depth: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cost {
    pub steps: u64,
    /// The least time on HotSpot, in picoseconds.
    pub picos: u64,
}

#[derive(Default)]
pub(super) struct Trace {
    pub nodes: Vec<Node>,
    /// The trace point of the nodes to come.
    pub place: TracePoint,
    pub cost: Cost,
    /// How many nodes came before the last effect that no word shows, such as an allocation or some output.
    pub last_effect: usize,
    /// The node that each word holds, and whether it holds the upper half.
    pub writers: FxHashMap<Word, (NodeId, bool)>,
}

impl Trace {
    /// Starts the trace again, after something that the recorder cannot follow.
    pub fn restart(&mut self) {
        if !self.nodes.is_empty() {
            (self.nodes, self.writers, self.last_effect) = Default::default();
        }
    }

    pub fn add(&mut self, role: Role, inputs: [Option<NodeId>; 2], value: Bits) -> NodeId {
        self.nodes.push(Node {
            place: self.place,
            role,
            inputs,
            value: value.bits,
            is_wide: value.is_wide,
            origin: None,
            cost: self.cost,
        });
        self.nodes.len() as NodeId - 1
    }

    pub fn constant(&mut self, value: Bits) -> NodeId {
        self.add(Role::Function, [None; 2], value)
    }

    pub fn note_effect(&mut self) {
        self.last_effect = self.nodes.len();
    }

    pub fn new_object(&mut self, address: u32) -> NodeId {
        self.note_effect();
        let id = self.constant(Bits::narrow(address));
        self.nodes[id as usize].origin = Some(id);
        id
    }

    pub fn decide(&mut self, role: Role, inputs: [NodeId; 2]) {
        let [left, right] = inputs.map(|it| self.nodes[it as usize].signed());
        let outcome = match role {
            Role::Less => left < right,
            _ => left == right,
        };
        self.add(role, inputs.map(Some), Bits::narrow(outcome.into()));
    }

    pub fn rely_on(&mut self, value: NodeId) {
        self.decide(Role::Same, [value; 2]);
    }

    /// `value` is what the word holds, or the two from it on.
    pub fn read(&mut self, word: Word, value: Bits) -> NodeId {
        let writer = |word| self.writers.get(&word).map(|it| it.0);
        let last = if value.is_wide { word.next() } else { word };
        let inputs = [writer(word), writer(last)];
        let whole = inputs[0]
            .map(|it| self.nodes[it as usize])
            .filter(|it| inputs[0] == inputs[1] && it.is_wide == value.is_wide);
        let id = self.add(
            whole.map_or(Role::Function, |_| Role::Linear),
            inputs,
            value,
        );
        self.nodes[id as usize].origin = whole.and_then(|it| it.origin);
        id
    }

    pub fn write(&mut self, word: Word, value: NodeId) {
        self.writers.insert(word, (value, false));
        if self.nodes[value as usize].is_wide {
            self.writers.insert(word.next(), (value, true));
        }
    }
}

/// The contents of one word, or of two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bits {
    pub bits: u64,
    pub is_wide: bool,
}

impl Bits {
    pub fn narrow(bits: u32) -> Bits {
        Bits {
            bits: bits.into(),
            is_wide: false,
        }
    }

    pub fn wide(bits: u64) -> Bits {
        Bits {
            bits,
            is_wide: true,
        }
    }
}
