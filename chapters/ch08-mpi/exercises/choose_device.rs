//! hosts[r] is the machine on which rank r runs, and each machine has `devices` GPUs. On each
//! machine, the lowest rank should take device 0, the next device 1, and so on, starting again if
//! the devices run out.
//!
//! This works when the launcher fills one machine before the next. When it deals the ranks out in
//! turn, some GPUs get two ranks and others none. You need no MPI for this exercise.

pub fn choose_device(hosts: &[&str], rank: usize, devices: usize) -> usize {
    // TODO: try hosts = [a, b, a, b] with two devices each.
    rank % devices
}
