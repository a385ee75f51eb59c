//! cuFFT: the life of a plan, and running it.

mod planning;

use std::ffi::c_int;
use std::sync::Arc;

use engine::memory;

use super::arguments::{aligned, give, lacks, not_null, require};
use super::{Handles, Refusal, Result, afford, calls, queue, start, statuses, version, work_bytes};
use crate::abi::pointer::Out;
use crate::libraries::Element;
use crate::libraries::fft::{self, Kind, Problem};
use crate::runtime::{Error, runtime};

statuses! {
    "CUFFT_", named by [];
    INVALID_PLAN = 1, INVALID_VALUE = 4, ALLOC_FAILED = 2, EXEC_FAILED = 6,
    INVALID_TYPE = 3, INTERNAL_ERROR = 5, INVALID_SIZE = 8, NO_WORKSPACE = 13, NOT_SUPPORTED = 16,
}

const NEWEST_VERSION: c_int = 12;
const FORWARD: c_int = -1;
const INVERSE: c_int = 1;

static PLANS: Handles<Plan> = Handles::new("plan", Error::NotInitialized);

#[derive(Clone, Default)]
struct Plan {
    stream: usize,
    device: usize,
    transform: Option<Arc<fft::Plan>>,
    work_area: Option<Arc<WorkArea>>,
    /// Whether automatic allocation of the work area was turned off.
    caller_allocates: bool,
    /// The one property that can be set. It is a hint for tuning, and changes nothing here.
    patient_jit: i64,
}

impl Plan {
    fn made(&self) -> Result<Arc<fft::Plan>> {
        let why = "`plan` has only been created, but must be given to a cufftMakePlan call first";
        self.transform.clone().ok_or_else(|| Refusal::new(Error::NotInitialized, why))
    }
}

fn work_size(problem: &Problem) -> usize {
    work_bytes(problem.points() * problem.batch)
}

enum WorkArea {
    Callers(u64),
    /// Freed once the plan and all its queued transforms are gone.
    Ours(u64),
}

impl Drop for WorkArea {
    fn drop(&mut self) {
        if let (Self::Ours(address), Ok(runtime)) = (self, runtime()) {
            runtime.memory.free(*address);
        }
    }
}

fn create() -> Result<c_int> {
    Ok(PLANS.add(Plan { device: start("cuFFT")?, ..Plan::default() }) as c_int)
}

fn with_plan<R>(handle: c_int, action: impl FnOnce(&mut Plan) -> Result<R>) -> Result<R> {
    PLANS.with(handle as usize, action)?
}

/// Gives a created plan its transform. A plan is made only once.
fn make(handle: c_int, problem: Problem) -> Result {
    afford("cuFFT plan", problem.table_bytes())
        .map_err(|why| Refusal::new(Error::OutOfMemory, why))?;
    let bytes = work_size(&problem);
    let (transform, runtime) = (Arc::new(fft::Plan::new(problem)), runtime()?);
    with_plan(handle, |plan| {
        if plan.transform.is_some() {
            let refusal = Refusal::argument("plan", "made already", "a new one from cufftCreate");
            return Err(refusal.with(Status::INVALID_PLAN));
        }
        if !plan.caller_allocates {
            let area = runtime.memory.allocate(memory::Kind::Device, plan.device, bytes);
            plan.work_area = Some(Arc::new(WorkArea::Ours(area.ok_or(Error::OutOfMemory)?.base)));
        }
        plan.transform = Some(transform);
        Ok(())
    })
}

fn execute(
    handle: c_int,
    kind: Kind,
    element: Element,
    data: [u64; 2],
    direction: c_int,
) -> Result {
    let plan = PLANS.get(handle as usize)?;
    let transform = plan.made()?;
    for (name, address) in ["idata", "odata"].into_iter().zip(data) {
        not_null(name, address)?;
        // Even real data must be aligned as complex values are.
        aligned(name, address, 2 * element.size() as u64)?;
    }
    let rule = "CUFFT_FORWARD (-1) or CUFFT_INVERSE (1)";
    require(matches!(direction, FORWARD | INVERSE), "direction", direction, rule)?;
    let [planned, asked] = [(transform.problem.kind, transform.problem.element), (kind, element)]
        .map(|(kind, element)| planning::type_name(kind, element));
    require(planned == asked, "plan", format_args!("for {planned}"), format_args!("for {asked}"))?;
    let work_area = plan.work_area.ok_or_else(|| {
        let rule = "given one by cufftSetWorkArea";
        Refusal::argument("plan", "without a work area", rule).with(Status::NO_WORKSPACE)
    })?;
    queue(plan.stream, "cuFFT transform", transform.host_bytes(), move |memory| {
        let (WorkArea::Callers(address) | WorkArea::Ours(address)) = *work_area;
        memory.write(address, &vec![0xff; work_size(&transform.problem)])?;
        transform.run(memory, data, direction == FORWARD)
    })
}

/// Refuses any `cufftProperty` but the one that a plan keeps.
fn check_property(property: c_int) -> Result {
    let rule = "NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT (1)";
    match property {
        1 => Ok(()),
        2 => Err(lacks(Status::NOT_SUPPORTED, "property", property, rule)),
        _ => Err(Refusal::argument("property", property, rule)),
    }
}

/// A property can change only until the plan is made.
fn set_property(handle: c_int, property: c_int, value: i64) -> Result {
    with_plan(handle, |plan| {
        check_property(property)?;
        if plan.transform.is_some() {
            let refusal = Refusal::argument("plan", "made already", "one that is only created");
            return Err(refusal.with(Status::NOT_SUPPORTED));
        }
        plan.patient_jit = value;
        Ok(())
    })
}

calls! {
    fn cufftCreate(handle: Out<c_int>) {
        give("handle", handle, create()?)
    }

    fn cufftDestroy(handle: c_int) {
        PLANS.remove(handle as usize)
    }

    fn cufftSetStream(handle: c_int, stream: usize) {
        PLANS.with(handle as usize, |plan| plan.stream = stream)
    }

    fn cufftSetAutoAllocation(handle: c_int, automatic: c_int) {
        PLANS.with(handle as usize, |plan| plan.caller_allocates = automatic == 0)
    }

    fn cufftSetWorkArea(handle: c_int, address: u64) {
        let area = (address != 0).then(|| Arc::new(WorkArea::Callers(address)));
        PLANS.with(handle as usize, |plan| plan.work_area = area)
    }

    fn cufftGetSize(handle: c_int, size: Out<usize>) {
        give("workSize", size, work_size(&PLANS.get(handle as usize)?.made()?.problem))
    }

    fn cufftSetPlanPropertyInt64(handle: c_int, property: c_int, value: i64) {
        set_property(handle, property, value)
    }

    fn cufftGetPlanPropertyInt64(handle: c_int, property: c_int, value: Out<i64>) {
        let plan = PLANS.get(handle as usize)?;
        check_property(property)?;
        give("returnPtrValue", value, plan.patient_jit)
    }

    fn cufftResetPlanProperty(handle: c_int, property: c_int) {
        set_property(handle, property, 0)
    }

    fn cufftExecC2C(handle: c_int, input: u64, output: u64, direction: c_int) {
        execute(handle, Kind::ComplexToComplex, Element::F32, [input, output], direction)
    }

    fn cufftExecZ2Z(handle: c_int, input: u64, output: u64, direction: c_int) {
        execute(handle, Kind::ComplexToComplex, Element::F64, [input, output], direction)
    }

    fn cufftExecR2C(handle: c_int, input: u64, output: u64) {
        execute(handle, Kind::RealToComplex, Element::F32, [input, output], FORWARD)
    }

    fn cufftExecD2Z(handle: c_int, input: u64, output: u64) {
        execute(handle, Kind::RealToComplex, Element::F64, [input, output], FORWARD)
    }

    fn cufftExecC2R(handle: c_int, input: u64, output: u64) {
        execute(handle, Kind::ComplexToReal, Element::F32, [input, output], INVERSE)
    }

    fn cufftExecZ2D(handle: c_int, input: u64, output: u64) {
        execute(handle, Kind::ComplexToReal, Element::F64, [input, output], INVERSE)
    }

    fn cufftGetVersion(version: Out<c_int>) {
        give("version", version, 1000 * version::major("cufft", NEWEST_VERSION))
    }

    fn cufftGetProperty(property: c_int, value: Out<c_int>) {
        not_null("value", value.address())?;
        let major = version::major("cufft", NEWEST_VERSION);
        version::give_part(major, property, value).map_err(|why| why.with(Status::INVALID_TYPE))
    }
}
