//! Graphs: captured tasks that can be launched again and again.

use std::collections::HashSet;
use std::sync::Arc;

use super::buffer::{Buffer, Owned};
use super::clock::Track;
use super::handle::Object;
use super::order::Frontier;
use super::task::{Action, StreamName, Task};
use super::{Error, Handle, Result, Runtime, State};

#[derive(Clone, Default)]
pub(super) struct Graph {
    /// In the order of capture, in which no node comes before one that it waits for.
    pub nodes: Vec<Node>,
    /// How many streams joined the capture. Branch 0 is the one where it began.
    pub side_branches: usize,
    /// The executable that was last made from it.
    instance: Option<Handle>,
}

#[derive(Clone)]
pub(super) struct Node {
    pub task: Arc<Task>,
    pub branch: usize,
    pub after: Vec<usize>,
}

impl Object for Graph {
    const NOUN: &str = "graph";
    const REFUSAL: Error = Error::InvalidValue;
}

impl Graph {
    /// Whether waiting for the nodes in `last` means waiting for all.
    pub fn leads_to(&self, last: &[usize]) -> bool {
        let mut is_awaited = vec![false; self.nodes.len()];
        let edges = self.nodes.iter().flat_map(|node| &node.after);
        edges.chain(last).for_each(|&node| is_awaited[node] = true);
        !is_awaited.contains(&false)
    }

    pub fn allocations(&self) -> impl Iterator<Item = &Arc<Owned>> {
        self.nodes.iter().filter_map(|node| match &node.task.action {
            Action::Allocate(buffer) => Some(buffer),
            _ => None,
        })
    }

    fn manages_memory(&self) -> bool {
        let mut actions = self.nodes.iter().map(|node| &node.task.action);
        actions.any(|action| matches!(action, Action::Allocate(_) | Action::Free(_)))
    }
}

pub(super) struct Executable {
    graph: Arc<Graph>,
    /// Whether a launch first frees the buffers that the last one left.
    frees_on_launch: bool,
    /// Where the side branches run, once it has been launched.
    branches: Vec<(Track, StreamName)>,
    /// The last launch, which the next one waits for.
    work: Frontier,
}

impl Object for Executable {
    const NOUN: &str = "instantiated graph";
    const REFUSAL: Error = Error::InvalidValue;
}

impl State {
    fn executable(&mut self, handle: Handle) -> Result<&mut Executable> {
        self.executables.get(handle)
    }

    /// The buffer that some graph allocates at `address`, whether or not it has been launched.
    pub(super) fn graph_buffer(&self, address: u64) -> Option<Arc<Owned>> {
        let captured = self.captures.0.values().map(|capture| &capture.graph);
        let executable = self.executables.0.values().map(|executable| &*executable.graph);
        let graphs = captured.chain(self.graphs.0.values()).chain(executable);
        let buffers = self.buffers.get(&address).filter(|buffer| buffer.is_from_graph());
        let mut all =
            buffers.map(|it| &it.owned).into_iter().chain(graphs.flat_map(Graph::allocations));
        all.find(|buffer| buffer.base == address).cloned()
    }

    /// Gives the program the buffers that a launch leaves allocated, and takes those that it
    /// frees. If one is allocated or freed twice, nothing changes.
    fn adopt_buffers(&mut self, executable: Handle, context: Handle) -> Result<()> {
        let executable = self.executable(executable)?;
        let (graph, frees_on_launch) = (executable.graph.clone(), executable.frees_on_launch);
        let mut allocated = HashSet::new();
        let exists = |buffer: &Owned| self.buffers.contains_key(&buffer.base);
        graph.nodes.iter().try_for_each(|node| match &node.task.action {
            Action::Allocate(it) => Error::InvalidValue.require(
                allocated.insert(it.base) && (frees_on_launch || !exists(it)),
                "a buffer from the graph's last launch is still allocated; free it first, or \
                 instantiate the graph with AUTO_FREE_ON_LAUNCH",
            ),
            Action::Free(it) => Error::InvalidValue.require(
                allocated.contains(&it.base) || exists(it),
                "the graph frees a buffer that is not allocated; launch the graph that allocates \
                 it first",
            ),
            _ => Ok(()),
        })?;
        for node in &graph.nodes {
            match &node.task.action {
                Action::Allocate(owned) => {
                    self.remove_buffer(owned.base);
                    self.add_buffer(Buffer::stream_ordered(owned.clone(), context, None));
                }
                Action::Free(owned) => self.remove_buffer(owned.base),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Runtime {
    pub fn destroy_graph(&self, handle: Handle) -> Result<()> {
        self.state().graphs.remove(handle).map(drop)
    }

    pub fn graph_size(&self, handle: Handle) -> Result<usize> {
        Ok(self.state().graphs.get(handle)?.nodes.len())
    }

    /// Fails unless a kernel could launch the graph.
    pub fn check_for_device_launch(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let nodes = &state.graphs.get(handle)?.nodes;
        let suits = |Node { task, .. }: &Node| {
            matches!(task.action, Action::Kernel(_) | Action::Call(_)) && !task.is_pageable
        };
        Error::InvalidValue.require(
            !nodes.is_empty() && nodes.iter().all(suits),
            "a graph for DEVICE_LAUNCH needs at least one node, and can have only kernels, memsets \
             and copies of device or pinned memory; leave that flag out",
        )
    }

    pub fn instantiate_graph(&self, handle: Handle, frees_on_launch: bool) -> Result<Handle> {
        let mut state = self.state();
        let graph = Arc::new(state.graphs.get(handle)?.clone());
        let is_taken = graph.instance.is_some_and(|it| state.executables.0.contains_key(&it));
        let why =
            "a graph that allocates or frees has one instance at a time; destroy the last one";
        Error::NotSupported.require(!(is_taken && graph.manages_memory()), why)?;
        let (branches, work) = Default::default();
        let instance = state.executables.add(Executable { graph, frees_on_launch, branches, work });
        state.graphs.get(handle)?.instance = Some(instance);
        Ok(instance)
    }

    pub fn destroy_executable(&self, handle: Handle) -> Result<()> {
        let mut state = self.state();
        let executable = state.executables.remove(handle)?;
        for (track, _) in executable.branches {
            state.tracks.close(track, &executable.work);
        }
        Ok(())
    }

    /// There is nothing to upload, so this only checks the handles.
    pub fn upload_graph(&self, handle: Handle, stream: Handle) -> Result<()> {
        self.state().executable(handle)?;
        self.refuse_in_capture(stream)
    }

    pub fn launch_graph(&self, handle: Handle, stream: Handle) -> Result<()> {
        let mut guard = self.state();
        let state = &mut *guard;
        let graph = state.executable(handle)?.graph.clone();
        let stream = state.resolve(stream)?;
        state.refuse_in_capture(stream)?;
        let (mut start, health) = (state.position(stream)?, state.health(stream)?);
        start.join(&state.executable(handle)?.work);
        let origin = state.streams.get(stream)?;
        let (context, mut branches) = (origin.context, vec![(origin.track, origin.name)]);
        state.adopt_buffers(handle, context)?;

        branches.append(&mut state.executable(handle)?.branches);
        while branches.len() <= graph.side_branches {
            branches.push((state.tracks.open(), state.name_stream(branches[0].1.device)));
        }
        let (mut done, mut end) = (Vec::new(), start.clone());
        for Node { task, branch, after } in &graph.nodes {
            let mut position = start.clone();
            after.iter().for_each(|&node| position.join(&done[node]));
            let node =
                self.enqueue(state, branches[*branch], &position, task.clone(), health.clone());
            end.join(&node);
            done.push(node);
        }
        let executable = state.executable(handle)?;
        (executable.branches, executable.work) = (branches.split_off(1), end.clone());
        state.move_to(stream, end.clone())?;
        drop(guard);
        self.shorten_queue();
        self.block_if_told(stream, &end)
    }
}
