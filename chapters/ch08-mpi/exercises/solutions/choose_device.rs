//! A rank's number says nothing about where it runs. What counts is its place among the ranks of
//! its own machine, which MPI gives as the rank in a communicator that is split by shared memory.

pub fn choose_device(hosts: &[&str], rank: usize, devices: usize) -> usize {
    let local_rank = hosts[..rank].iter().filter(|&&host| host == hosts[rank]).count();
    local_rank % devices
}
