//! Which other devices' memory a context's kernels may reach.

use super::{Error, Handle, Result, Runtime, State};

impl State {
    /// One bit for each other device that a context's kernels may reach.
    pub(super) fn peer_devices(&self, context: Handle) -> u32 {
        let peers = self.contexts.0.get(&context).into_iter().flat_map(|context| &context.peers);
        let peers = peers.filter_map(|peer| self.contexts.0.get(peer));
        peers.fold(0, |bits, peer| bits | 1 << peer.device)
    }
}

impl Runtime {
    pub fn enable_peer_access(&self, peer: Handle) -> Result<()> {
        let mut state = self.state();
        let peer_device = state.context(peer)?.device;
        let (handle, context) = state.current()?;
        let why = "the peer is on the current device; make the other device's context current";
        Error::PeerAccessUnsupported.require(context.device != peer_device, why)?;
        Error::PeerAccessAlreadyEnabled.unless(!context.peers.contains(&peer))?;
        context.peers.insert(peer);
        state.context(peer)?.guests.insert(handle);
        Ok(())
    }

    pub fn disable_peer_access(&self, peer: Handle) -> Result<()> {
        let mut state = self.state();
        state.context(peer)?;
        let peers = &mut state.current()?.1.peers;
        let why = "the current context has no access to this peer; disable it where it was enabled";
        Error::PeerAccessNotEnabled.require(peers.remove(&peer), why)
    }
}
