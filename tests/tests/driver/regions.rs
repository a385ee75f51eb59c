//! What the lessons on data regions leave untried.

use cudarc::driver::CudaContext;
use regions::Offload;

use crate::rig::anywhere;

/// With a single stream cudarc records no events, so its pinned memory waits for nothing.
#[test]
fn a_download_is_waited_for_when_there_is_no_queue() {
    anywhere(0, || {
        let acc = Offload::new(CudaContext::new(0).unwrap().default_stream());
        let mut a = [1, 2, 3];
        acc.enter_copy_in(&a).unwrap();
        a.fill(0);
        acc.start_update_host(&mut a).unwrap().wait().unwrap();
        assert_eq!(a, [1, 2, 3]);
    });
}
