//! Cuts a function into basic blocks, and puts them in the order in which lanes should run them.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::isa::{Function, Instruction, Opcode};
use crate::ptx::Operand;

/// Loops nested deeper than this are not looked into. That costs convergence, not correctness.
const MAX_LOOP_DEPTH: usize = 32;

#[derive(Clone, Default)]
pub struct Node {
    pub instructions: Range<usize>,
    /// Its instructions and their neighbours, as far as a label or a branch.
    pub stretch: Range<usize>,
    /// The node that it falls through to. Only the empty node at the function's end has none.
    pub next: Option<usize>,
    /// Where its last instruction may jump: pairs of label and node.
    jumps: Vec<(usize, usize)>,
    falls_through: bool,
}

impl Node {
    fn successors(&self) -> impl Iterator<Item = usize> {
        self.jumps.iter().map(|&(_, node)| node).chain(self.next.filter(|_| self.falls_through))
    }

    fn rename(&mut self, name: impl Fn(usize) -> usize) {
        self.next = self.next.map(&name);
        self.jumps.iter_mut().for_each(|(_, node)| *node = name(*node));
    }
}

pub struct Graph {
    /// In running order.
    pub nodes: Vec<Node>,
    /// The node that is being linked.
    pub current: usize,
}

impl Graph {
    pub fn new(function: &Function) -> Self {
        let nodes = split(&function.body);
        let predecessors = predecessors(&nodes);
        let (reached, unreached) = reverse_postorder(&nodes);
        let mut sorter =
            Sorter { is_open: vec![false; nodes.len()], nodes, predecessors, order: Vec::new() };
        sorter.sort(&reached, 0);

        let Sorter { mut nodes, mut order, .. } = sorter;
        order.extend(unreached);
        let mut rank = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &node)| rank[node] = position);
        nodes.iter_mut().for_each(|node| node.rename(|old| rank[old]));
        Self {
            nodes: order.into_iter().map(|node| std::mem::take(&mut nodes[node])).collect(),
            current: 0,
        }
    }

    /// The node to which the current one goes when it jumps to instruction `label`.
    pub fn target(&self, label: usize) -> usize {
        let jumps = &self.nodes[self.current].jumps;
        jumps[jumps.partition_point(|&(known, _)| known < label)].1
    }

    /// Each instruction's node and position.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(index, node)| node.instructions.clone().map(move |at| (index, at)))
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        predecessors(&self.nodes)
    }

    /// The nodes of each loop.
    pub fn loops(&self) -> Vec<Range<usize>> {
        let nodes = self.nodes.iter().enumerate();
        let edges = nodes.flat_map(|(from, node)| node.successors().map(move |to| to..from + 1));
        edges.filter(|nodes| !nodes.is_empty()).collect()
    }

    /// The instructions that can leave these nodes.
    pub fn exits(&self, nodes: Range<usize>) -> impl Iterator<Item = usize> {
        let inside = self.nodes[nodes.clone()].iter();
        let leaving = inside.filter(move |node| node.successors().any(|to| !nodes.contains(&to)));
        leaving.filter_map(|node| node.instructions.clone().last())
    }

    /// The branches within `distance` before `node` that decide whether it runs, nearest first.
    pub fn conditions(&self, node: usize, distance: usize) -> Vec<usize> {
        let (mut leading_there, mut branches) = (vec![node], Vec::new());
        for index in (node.saturating_sub(distance)..node).rev() {
            let earlier = &self.nodes[index];
            let ways = earlier.successors().filter(|to| leading_there.contains(to)).count();
            if ways > 0 {
                leading_there.push(index);
            }
            if (1..earlier.successors().count()).contains(&ways) {
                branches.extend(earlier.instructions.clone().last());
            }
        }
        branches
    }
}

fn predecessors(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        node.successors().for_each(|successor| predecessors[successor].push(index));
    }
    predecessors
}

fn labels(instruction: &Instruction) -> BTreeSet<usize> {
    let lists = instruction
        .operands
        .iter()
        .filter_map(|operand| if let Operand::Labels(list) = operand { Some(list) } else { None });
    lists.flat_map(|list| list.iter().copied()).collect()
}

/// The basic blocks in the order of the text, and an empty one for the function's end.
fn split(body: &[Instruction]) -> Vec<Node> {
    let mut starts = BTreeSet::from([0, body.len()]);
    for (position, instruction) in
        body.iter().enumerate().filter(|(_, instruction)| instruction.opcode.ends_block())
    {
        starts.insert(position + 1);
        starts.extend(labels(instruction));
    }
    // Threads take turns between basic blocks, and another must be able to come between two uses of
    // a flag or an atomic.
    let (stretches, mut last) = (starts.clone(), None);
    for (position, instruction) in body.iter().enumerate() {
        last.take_if(|_| stretches.contains(&position));
        let opcode = &instruction.opcode;
        if matches!(opcode, Opcode::Atomic { .. })
            || opcode.access().is_some_and(|access| access.order.is_atomic_or_volatile())
        {
            starts.extend(last.replace(position).map(|last| last + 1));
        }
    }
    let stretch_around = |start: usize| {
        let first = stretches.range(..=start).next_back().copied().unwrap_or(0);
        first..stretches.range(start + 1..).next().copied().unwrap_or(body.len())
    };
    let starts = Vec::from_iter(starts);
    let node_at: HashMap<_, _> =
        starts.iter().enumerate().map(|(node, &start)| (start, node)).collect();
    let nodes = starts.windows(2).enumerate().map(|(node, bounds)| {
        let last = &body[bounds[1] - 1];
        let jumps = if last.opcode.ends_block() { labels(last) } else { BTreeSet::new() };
        Node {
            instructions: bounds[0]..bounds[1],
            stretch: stretch_around(bounds[0]),
            next: Some(node + 1),
            jumps: jumps.into_iter().map(|label| (label, node_at[&label])).collect(),
            falls_through: last.guard.is_some() || !last.opcode.jumps(),
        }
    });
    nodes.chain([Node::default()]).collect()
}

/// The nodes that the entry reaches, each before its successors except in a loop; and the others.
fn reverse_postorder(nodes: &[Node]) -> (Vec<usize>, Vec<usize>) {
    let (mut order, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut path = vec![(0, nodes[0].successors())];
    seen[0] = true;
    while let Some((node, successors)) = path.last_mut() {
        if let Some(next) = successors.find(|&next| !seen[next]) {
            seen[next] = true;
            path.push((next, nodes[next].successors()));
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order.reverse();
    (order, (0..nodes.len()).filter(|&node| !seen[node]).collect())
}

/// Makes each loop's nodes consecutive.
struct Sorter {
    nodes: Vec<Node>,
    predecessors: Vec<Vec<usize>>,
    is_open: Vec<bool>,
    order: Vec<usize>,
}

impl Sorter {
    /// Appends `region`, which is in reverse postorder, to the order.
    fn sort(&mut self, region: &[usize], depth: usize) {
        for cycle in self.components(region) {
            let (&head, body) = cycle.split_first().expect("a component has a node");
            self.order.push(head);
            if depth == MAX_LOOP_DEPTH {
                self.order.extend(body);
            } else if !body.is_empty() {
                self.sort(body, depth + 1);
                self.join_back_edges(&cycle);
            }
        }
    }

    /// Kosaraju's strongly connected components, in topological order.
    fn components(&mut self, region: &[usize]) -> Vec<Vec<usize>> {
        region.iter().for_each(|&node| self.is_open[node] = true);
        let (mut component_of, mut components) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for &node in region {
            if self.is_open[node] {
                let mut work = vec![node];
                while let Some(member) = work.pop() {
                    if std::mem::take(&mut self.is_open[member]) {
                        component_of.insert(member, components.len());
                        work.extend(&self.predecessors[member]);
                    }
                }
                components.push(Vec::new());
            }
            components[component_of[&node]].push(node);
        }
        components
    }

    /// Leads several ways back to a loop's head through one last node, so that lanes which skip
    /// the rest of a round wait there for the others.
    fn join_back_edges(&mut self, cycle: &[usize]) {
        let head = cycle[0];
        let returning =
            cycle.iter().filter(|&&node| self.nodes[node].successors().any(|next| next == head));
        let returning: Vec<_> = returning.copied().collect();
        if returning.len() > 1 {
            let latch = self.nodes.len();
            self.nodes.push(Node { next: Some(head), falls_through: true, ..Node::default() });
            self.order.push(latch);
            for node in returning {
                self.nodes[node].rename(|old| if old == head { latch } else { old });
            }
        }
    }
}
