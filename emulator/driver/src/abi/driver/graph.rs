//! Stream capture and graphs.

use super::{calls, check_flags, lacking, require};
use crate::abi::pointer::Out;
use crate::runtime::{CaptureMode, CaptureStatus, Error, Handle, Result, started};

const AUTO_FREE_ON_LAUNCH: u64 = 1;
const DEVICE_LAUNCH: u64 = 4;
const USE_NODE_PRIORITY: u64 = 8;

fn capture_mode(number: u32) -> Result<CaptureMode> {
    let modes = [CaptureMode::Global, CaptureMode::ThreadLocal, CaptureMode::Relaxed];
    modes.get(number as usize).copied().ok_or_else(|| Error::no_such("CUstreamCaptureMode", number))
}

/// `details` are the optional pointers that ask about the graph itself.
fn capture_info(stream: Handle, status: Out<u32>, id: Out<u64>, details: &[usize]) -> Result<()> {
    let (found, capture) = started()?.capture_status(stream)?;
    if found == CaptureStatus::Active && details.iter().any(|&pointer| pointer != 0) {
        return lacking("looking into a graph during its capture");
    }
    status.set(found as u32)?;
    id.set_if_given(capture as u64)
}

fn instantiate(executable: Out<Handle>, graph: Handle, flags: u64) -> Result<()> {
    check_flags(flags, AUTO_FREE_ON_LAUNCH | DEVICE_LAUNCH | USE_NODE_PRIORITY)?;
    let [frees_on_launch, is_for_device] =
        [AUTO_FREE_ON_LAUNCH, DEVICE_LAUNCH].map(|it| flags & it != 0);
    if is_for_device {
        require(!frees_on_launch, "give AUTO_FREE_ON_LAUNCH or DEVICE_LAUNCH, not both")?;
        started()?.check_for_device_launch(graph)?;
    }
    executable.given()?.set(started()?.instantiate_graph(graph, frees_on_launch)?)
}

calls! {
    #[also(ptsz)]
    fn cuStreamBeginCapture_v2(stream: Handle, mode: u32) {
        started()?.begin_capture(stream, capture_mode(mode)?)
    }

    #[also(ptsz)]
    fn cuStreamEndCapture(stream: Handle, graph: Out<Handle>) {
        graph.set_if_given(0)?;
        graph.set_if_given(started()?.end_capture(stream)?)
    }

    #[also(ptsz)]
    fn cuStreamIsCapturing(stream: Handle, status: Out<u32>) {
        // Of the default stream, this status is the answer that another stream captures.
        let quiet = |error: Error| if error == Error::CaptureImplicit { error.quietly() } else { error };
        status.set(started()?.capture_status(stream).map_err(quiet)?.0 as u32)
    }

    #[also(ptsz)]
    fn cuStreamGetCaptureInfo(stream: Handle, status: Out<u32>, id: Out<u64>) {
        capture_info(stream, status, id, &[])
    }

    #[also(ptsz)]
    fn cuStreamGetCaptureInfo_v2(
        stream: Handle, status: Out<u32>, id: Out<u64>, graph: usize, nodes: usize, count: usize,
    ) {
        capture_info(stream, status, id, &[graph, nodes, count])
    }

    #[also(ptsz)]
    fn cuStreamGetCaptureInfo_v3(
        stream: Handle, status: Out<u32>, id: Out<u64>, graph: usize, nodes: usize, edges: usize,
        count: usize,
    ) {
        capture_info(stream, status, id, &[graph, nodes, edges, count])
    }

    fn cuThreadExchangeStreamCaptureMode(mode: Out<u32>) {
        mode.set(started()?.exchange_capture_mode(capture_mode(mode.input().get()?)?) as u32)
    }

    fn cuGraphGetNodes(graph: Handle, nodes: usize, count: Out<usize>) {
        if nodes != 0 {
            return lacking("listing the nodes of a graph");
        }
        count.set(started()?.graph_size(graph)?)
    }

    fn cuGraphDestroy(graph: Handle) {
        started()?.destroy_graph(graph)
    }

    fn cuGraphInstantiate_v2 | cuGraphInstantiate(executable: Out<Handle>, graph: Handle) {
        instantiate(executable, graph, 0)
    }

    fn cuGraphInstantiateWithFlags(executable: Out<Handle>, graph: Handle, flags: u64) {
        instantiate(executable, graph, flags)
    }

    fn cuGraphExecDestroy(executable: Handle) {
        started()?.destroy_executable(executable)
    }

    #[also(ptsz)]
    fn cuGraphUpload(executable: Handle, stream: Handle) {
        started()?.upload_graph(executable, stream)
    }

    #[also(ptsz)]
    fn cuGraphLaunch(executable: Handle, stream: Handle) {
        started()?.launch_graph(executable, stream)
    }
}
