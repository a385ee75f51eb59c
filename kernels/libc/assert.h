// NVRTC has `assert` built in. As in C, NDEBUG turns it off.
#ifdef NDEBUG
#undef assert
#define assert(condition) ((void)0)
#endif
