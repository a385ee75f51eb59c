//! The mistakes that programs make with textures and surfaces. `textbook/textures.cu` has their values.

use std::mem::zeroed;
use std::ptr::null;

use cudarc::driver::sys::CUarray_format::*;
use cudarc::driver::sys::CUresourcetype::*;
use cudarc::driver::sys::*;

use crate::rig::*;

/// A row of [`N`] integers that nothing has written.
fn array() -> CUarray {
    let description = CUDA_ARRAY_DESCRIPTOR {
        Width: N,
        Height: 1,
        Format: CU_AD_FORMAT_SIGNED_INT32,
        NumChannels: 1,
    };
    get!(cuArrayCreate_v2(&description))
}

fn of_array(array: CUarray) -> CUDA_RESOURCE_DESC {
    // SAFETY: zero means an array.
    let mut resource: CUDA_RESOURCE_DESC = unsafe { zeroed() };
    resource.res.array.hArray = array;
    resource
}

fn of_buffer(address: u64) -> CUDA_RESOURCE_DESC {
    let mut resource = of_array(address as _);
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear.format = CU_AD_FORMAT_SIGNED_INT32;
    (resource.res.linear.numChannels, resource.res.linear.sizeInBytes) = (1, BYTES);
    resource
}

fn nearest() -> CUDA_TEXTURE_DESC {
    // SAFETY: each of its enumerations has a zero.
    unsafe { zeroed() }
}

fn texture(resource: CUDA_RESOURCE_DESC) -> u64 {
    get!(cuTexObjectCreate(&resource, &nearest(), null()))
}

fn surface(array: CUarray) -> u64 {
    get!(cuSurfObjectCreate(&of_array(array)))
}

const FETCH: &str = "tex.1d.v4.s32.s32 {%v, %w, %w, %w}, [%object, {%t}];";
const SAMPLE: &str = "cvt.rn.f32.u32 %f, %t; tex.1d.v4.s32.f32 {%v, %w, %w, %w}, [%object, {%f}];";
const WRITE: &str = "sust.b.1d.b32.trap [%object, {%x}], {%t};";

/// Queues a kernel in which thread `%t`, whose bytes start at `%x`, does `body` and stores `%v`.
fn start(body: &str, object: u64, stream: CUstream) -> CUdeviceptr {
    let kernel = kernel_from(&format!(
        "(.param .u64 object, .param .u64 out) {{
            .reg .b64 %object, %out; .reg .b32 %t, %x, %v, %w; .reg .f32 %f;
            ld.param.u64 %object, [object]; ld.param.u64 %out, [out];
            mov.u32 %t, %tid.x; mul.lo.u32 %x, %t, 4; mov.u32 %v, 0;
            {body}
            mad.wide.u32 %out, %t, 4, %out; st.global.u32 [%out], %v;
        }}"
    ));
    let out = get!(cuMemAlloc_v2(BYTES));
    launch(kernel, stream, &[object, out]);
    out
}

/// Makes a test of each kernel, with what the emulator must say of it.
macro_rules! mistakes {
    ($($name:ident: $body:expr, $object:expr => $title:literal;)*) => {$(
        #[test]
        fn $name() {
            let said = emulated(&[], || {
                open(0);
                start($body, $object, DEFAULT);
            });
            assert_eq!(said.stderr.matches("error[").count(), 1, "{}", said.stderr);
            assert!(said.stderr.contains($title), "{}", said.stderr);
        }
    )*};
}

mistakes! {
    a_pointer_is_no_texture: FETCH, buffer(0) => "has been destroyed, or was never made";
    a_surface_is_no_texture: SAMPLE, surface(array()) => "the handle is a surface's";
    a_texture_is_no_surface: WRITE, texture(of_array(array())) => "an unusable surface object";
    linear_memory_is_only_fetched: SAMPLE, texture(of_buffer(buffer(0))) => "it is for `tex1Dfetch`";
    an_array_is_not_fetched: FETCH, texture(of_array(array())) => "`tex1Dfetch` on the wrong kind";
    an_unwritten_texel_is_found: SAMPLE, texture(of_array(array())) => "error[init]";
    a_column_is_not_a_byte: &WRITE.replace("%x", "%t"), surface(array()) => "x counts bytes";
    two_writers_of_a_texel_race: &WRITE.replace("%x", "%v"), surface(array()) => "error[race]";
    a_write_past_the_row_traps: &format!("add.u32 %x, %x, 4; {WRITE}"), surface(array())
        => "[128, 0, 0] lies outside [128, 1, 1]";
    a_freed_array_is_found: SAMPLE, {
        let array = array();
        let texture = texture(of_array(array));
        ok!(cuArrayDestroy(array));
        texture
    } => "read of freed memory";
    a_destroyed_texture_is_found: FETCH, {
        let texture = texture(of_buffer(buffer(0)));
        ok!(cuTexObjectDestroy(texture));
        texture
    } => "has been destroyed";
}

#[test]
fn a_texture_shows_what_an_earlier_kernel_wrote() {
    anywhere(0, || {
        open(0);
        let array = array();
        let texture = texture(of_array(array));
        start(WRITE, surface(array), DEFAULT);
        let out = start(SAMPLE, texture, DEFAULT);
        assert_eq!(download(out), std::array::from_fn(|index| index as i32));
        ok!(cuMemcpyAtoD_v2(out, array, 8, 4));
        assert_eq!(download(out)[..2], [2, 1]);
    });
}

#[test]
fn a_surface_and_a_texture_race_between_streams() {
    let said = emulated(&[], || {
        open(0);
        let (array, [one, other]) = (array(), streams(NON_BLOCKING));
        ok!(cuMemcpyHtoA_v2(array, 0, [0; N].as_ptr().cast(), BYTES));
        ok!(cuCtxSynchronize());
        start(WRITE, surface(array), one);
        start(SAMPLE, texture(of_array(array)), other);
    });
    assert!(said.stderr.contains("error[race]"), "{}", said.stderr);
}

#[test]
fn a_texture_against_the_rules_is_refused_in_words() {
    let said = emulated(&[], || {
        open(0);
        let filtered =
            CUDA_TEXTURE_DESC { filterMode: CUfilter_mode::CU_TR_FILTER_MODE_LINEAR, ..nearest() };
        let mut pitched = of_buffer(buffer(0));
        pitched.resType = CU_RESOURCE_TYPE_PITCH2D;
        (pitched.res.pitch2D.width, pitched.res.pitch2D.height) = (5, 2);
        pitched.res.pitch2D.pitchInBytes = 20;
        for (resource, description) in [
            (of_array(array()), filtered),
            (of_buffer(buffer(0) + 4), nearest()),
            (of_buffer(512), nearest()),
            (pitched, nearest()),
        ] {
            expect!(INVALID_VALUE, cuTexObjectCreate(&mut 0, &resource, &description, null()));
        }
        expect!(INVALID_VALUE, cuSurfObjectCreate(&mut 0, &pitched));
        expect!(INVALID_VALUE, cuTexObjectDestroy(surface(array())));
        expect!(INVALID_VALUE, cuMemcpyDtoA_v2(array(), 4, buffer(0), BYTES));
    });
    said.assert_lines(&[
        "a filter gives floats",
        "a multiple of 512",
        "in no live buffer",
        "the pitch is 20",
        "made from a CUDA array",
        "no live object of this kind",
        "does not fit in an array of [128, 1, 1]",
    ]);
}

#[test]
fn an_array_can_be_as_wide_as_the_device_says_and_no_wider() {
    anywhere(0, || {
        use CUdevice_attribute::*;
        open(0);
        for (attribute, height, depth) in [
            (CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH, 0, 0),
            (CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, 2, 0),
            (CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH, 2, 2),
        ] {
            let most = get!(cuDeviceGetAttribute(attribute, 0)) as usize;
            let of_width = |width| CUDA_ARRAY3D_DESCRIPTOR {
                Width: width,
                Height: height,
                Depth: depth,
                Format: CU_AD_FORMAT_FLOAT,
                NumChannels: 1,
                Flags: 0,
            };
            let mut array = get!(cuArray3DCreate_v2(&of_width(most)));
            expect!(INVALID_VALUE, cuArray3DCreate_v2(&mut array, &of_width(most + 1)));
        }
    });
}
