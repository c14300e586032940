//! Huffman codes of a limited length. Which of several best codes results depends on how the heap breaks ties.

/// A code for each symbol, with its bits in the order in which they are written.
pub(super) struct Code {
    /// Up to the last symbol that has a code. 0 for one that has none.
    pub lengths: Vec<u8>,
    pub bits: Vec<u16>,
}

impl Code {
    /// The canonical code of RFC 1951, section 3.2.2.
    pub fn of_lengths(lengths: Vec<u8>) -> Code {
        let (mut bits, mut next) = (vec![0; lengths.len()], 0_u32);
        for length in 1..=lengths.iter().copied().max().unwrap_or(0) {
            next <<= 1;
            for symbol in (0..lengths.len()).filter(|&it| lengths[it] == length) {
                bits[symbol] = (next as u16).reverse_bits() >> (16 - length);
                next += 1;
            }
        }
        Code { lengths, bits }
    }

    pub fn of_counts(counts: &[u32], longest: u8) -> Code {
        let mut tree = Tree::of_leaves(counts);
        let symbols = tree.heap.iter().max().map_or(0, |it| it + 1);
        tree.grow();
        let mut lengths = tree.lengths(counts.len(), longest);
        lengths.truncate(symbols);
        Code::of_lengths(lengths)
    }

    pub fn cost(&self, counts: &[u32]) -> usize {
        self.lengths
            .iter()
            .zip(counts)
            .map(|(&length, &count)| usize::from(length) * count as usize)
            .sum()
    }
}

struct Tree {
    /// Each node's count, and its height, which breaks ties. The leaves come first.
    weights: Vec<(u32, u8)>,
    parents: Vec<usize>,
    heap: Vec<usize>,
    /// The nodes as they left the heap, lightest first.
    order: Vec<usize>,
}

impl Tree {
    fn of_leaves(counts: &[u32]) -> Tree {
        let mut weights = Vec::from_iter(counts.iter().map(|&it| (it, 0)));
        let mut heap = Vec::from_iter((0..counts.len()).filter(|&it| counts[it] > 0));
        // Decoders want two codes at least.
        while heap.len() < 2 {
            let next = heap.iter().max().map_or(0, |it| it + 1);
            let added = if next <= 2 { next } else { 0 };
            weights[added].0 = 1;
            heap.push(added);
        }
        Tree {
            weights,
            parents: vec![0; 2 * counts.len()],
            heap,
            order: Vec::new(),
        }
    }

    fn grow(&mut self) {
        (0..self.heap.len() / 2)
            .rev()
            .for_each(|at| self.sift_down(at));
        while self.heap.len() > 1 {
            let first = self.heap.swap_remove(0);
            self.sift_down(0);
            let second = std::mem::replace(&mut self.heap[0], self.weights.len());
            let [a, b] = [first, second].map(|it| self.weights[it]);
            (self.parents[first], self.parents[second]) = (self.heap[0], self.heap[0]);
            self.weights.push((a.0 + b.0, a.1.max(b.1) + 1));
            self.order.extend([first, second]);
            self.sift_down(0);
        }
    }

    fn sift_down(&mut self, mut at: usize) {
        let (heap, weights) = (&mut self.heap, &self.weights);
        while let Some(&left) = heap.get(2 * at + 1) {
            let is_right = heap
                .get(2 * at + 2)
                .is_some_and(|&right| weights[right] <= weights[left]);
            let child = 2 * at + 1 + usize::from(is_right);
            if weights[heap[at]] <= weights[heap[child]] {
                return;
            }
            heap.swap(at, child);
            at = child;
        }
    }

    fn lengths(&self, leaves: usize, longest: u8) -> Vec<u8> {
        let mut lengths = vec![0_u8; self.weights.len()];
        let (mut of_length, mut too_deep) = (vec![0_usize; usize::from(longest) + 1], 0_usize);
        for &node in self.order.iter().rev() {
            let depth = lengths[self.parents[node]] + 1;
            too_deep += usize::from(depth > longest);
            lengths[node] = depth.min(longest);
            of_length[usize::from(lengths[node])] += usize::from(node < leaves);
        }
        if too_deep == 0 {
            return lengths;
        }
        // Each round moves a leaf down one level, to make room beside it for one that was too deep.
        for _ in 0..too_deep.div_ceil(2) {
            let level = (0..usize::from(longest))
                .rfind(|&it| of_length[it] > 0)
                .unwrap_or(0);
            of_length[level] -= 1;
            of_length[level + 1] += 2;
            of_length[usize::from(longest)] -= 1;
        }
        let fitting = (1..=longest)
            .rev()
            .flat_map(|it| std::iter::repeat_n(it, of_length[usize::from(it)]));
        for (&leaf, length) in self.order.iter().filter(|&&it| it < leaves).zip(fitting) {
            lengths[leaf] = length;
        }
        lengths
    }
}
