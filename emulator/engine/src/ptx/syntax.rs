//! The syntax tree of a module. It borrows its names from the text.

use std::collections::HashMap;

use super::Type;

/// A module whose instructions are of type `I`: at first their text, and later what that means.
#[derive(Debug, Default)]
pub struct Module<'a, I = Instruction<'a>> {
    /// 75 for `sm_75`.
    pub target: u32,
    pub variables: Vec<Variable<'a>>,
    /// The functions that have a body.
    pub functions: Vec<Function<'a, I>>,
    /// Each declaration and definition outside the functions.
    pub declarations: Vec<Declaration<'a>>,
    /// Second names of functions, from `.alias`.
    pub aliases: HashMap<&'a str, &'a str>,
    /// Source files by number.
    pub files: HashMap<u32, String>,
}

impl<'a> Module<'a> {
    pub fn map_instructions<I>(self, map: impl Fn(Instruction<'a>) -> I) -> Module<'a, I> {
        let functions = self.functions.into_iter().map(|function| Function {
            name: function.name,
            line: function.line,
            is_kernel: function.is_kernel,
            parameters: function.parameters,
            results: function.results,
            is_variadic: function.is_variadic,
            bounds: function.bounds,
            registers: function.registers,
            variables: function.variables,
            body: function.body.into_iter().map(&map).collect(),
        });
        let Self { target, variables, declarations, aliases, files, .. } = self;
        Module { target, variables, functions: functions.collect(), declarations, aliases, files }
    }
}

/// What a linker needs to know of a function or a variable.
#[derive(Debug)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub line: u32,
    pub linkage: Linkage,
    /// Whether it gives the function a body, or the variable memory.
    pub is_definition: bool,
    pub shape: Shape,
}

/// How other modules see a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// They do not.
    Private,
    /// `.visible`: they may use it, but not define it.
    Strong,
    /// `.weak`: it gives way to another definition.
    Weak,
    /// `.common`: it gives way to a strong definition, or a larger one.
    Common,
    /// `.extern`: one of them defines it.
    Extern,
}

/// What all declarations of a name must agree on.
#[derive(Debug, PartialEq, Eq)]
pub enum Shape {
    /// The bytes of each parameter and result.
    Function { is_kernel: bool, parameters: Vec<usize>, results: Vec<usize> },
    /// Its state space and its bytes, or 0 for an array of unknown length.
    Variable(Space, usize),
    /// A texture, a sampler or a surface.
    Texture,
}

/// What a module says that it is written for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Header {
    /// 84 for PTX 8.4.
    pub version: u32,
    /// 75 for `sm_75`.
    pub target: u32,
    /// Whether the target is one such as `sm_90a`, with features that later ones lack.
    pub is_specific: bool,
}

/// A state space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Global,
    Const,
    Shared,
    Local,
    Param,
}

impl Space {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "global" => Self::Global,
            "const" => Self::Const,
            "shared" | "shared::cta" | "shared::cluster" => Self::Shared,
            "local" => Self::Local,
            "param" | "param::entry" | "param::func" => Self::Param,
            _ => return None,
        })
    }
}

/// Named memory.
#[derive(Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub line: u32,
    pub space: Space,
    pub size: usize,
    /// The bytes that an index of one adds to its address.
    pub stride: usize,
    pub align: usize,
    pub is_extern: bool,
    pub is_managed: bool,
    /// The first bytes; the rest are zero.
    pub initial: Vec<u8>,
    pub relocations: Vec<Relocation<'a>>,
}

/// Part of an initial value that is the address of something.
#[derive(Debug)]
pub struct Relocation<'a> {
    /// Where in the variable it goes, and how many bytes it has.
    pub at: usize,
    pub len: usize,
    pub symbol: &'a str,
    pub addend: u64,
    /// The address is shifted right by this many bits, when it is given a byte at a time.
    pub shift: u32,
}

/// A kernel or a device function.
#[derive(Debug, Default)]
pub struct Function<'a, I = Instruction<'a>> {
    pub name: &'a str,
    pub line: u32,
    pub is_kernel: bool,
    /// Each is a variable, a register, or the list of a vector register.
    pub parameters: Vec<Operand<'a>>,
    pub results: Vec<Operand<'a>>,
    /// Whether the last parameter is an array of no size, which takes what C's `...` stands for.
    pub is_variadic: bool,
    pub bounds: Bounds,
    /// The type of each register that the body uses.
    pub registers: Vec<Type>,
    /// Parameters, and variables of every scope.
    pub variables: Vec<Variable<'a>>,
    pub body: Vec<I>,
}

impl<'a> Function<'a> {
    pub fn shape(&self) -> Shape {
        let bytes = |operand: &Operand| match *operand {
            Operand::Register { index, .. } => self.registers[index].bytes(),
            Operand::Variable(index, _) => self.variables[index].size,
            _ => 0,
        };
        let sizes = |slots: &[Operand]| {
            slots.iter().map(|slot| slot.elements().iter().map(bytes).sum()).collect()
        };
        let (parameters, results) = (sizes(&self.parameters), sizes(&self.results));
        Shape::Function { is_kernel: self.is_kernel, parameters, results }
    }

    pub fn add_register(&mut self, ty: Type) -> Operand<'a> {
        self.registers.push(ty);
        Operand::Register { index: self.registers.len() - 1, negated: false, selector: "" }
    }
}

/// What a kernel demands of its launches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub max_block: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
    pub cluster: Option<[u32; 3]>,
    pub max_cluster_blocks: Option<u32>,
    pub needs_cluster: bool,
    pub blocks_are_clusters: bool,
}

#[derive(Debug, Default)]
pub struct Instruction<'a> {
    pub line: u32,
    /// Its source position, then each position at which that was inlined.
    pub origin: Origin,
    /// `@p` or `@!p`.
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
}

impl<'a> Instruction<'a> {
    /// The opcode's first word.
    pub(super) fn name(&self) -> &'a str {
        self.opcode.split('.').next().unwrap_or_default()
    }
}

/// Pairs of file number and line, innermost first.
pub type Origin = std::rc::Rc<[(u32, u32)]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Operand<'a> {
    /// An index into [`Function::registers`], with the `!` or `-` before it and the selector
    /// (`b0`, `h10`) after it.
    Register {
        index: usize,
        negated: bool,
        selector: &'a str,
    },
    Literal(Literal),
    /// An index into [`Function::variables`], plus an offset.
    Variable(usize, u64),
    /// A module's variable or function, or a special register, plus an offset.
    Name(&'a str, u64),
    /// Indices into [`Function::body`]: one for a label, any number for `.branchtargets`.
    Labels(std::rc::Rc<[usize]>),
    /// `[base+offset]`. In `[map, {x, y}]`, the base is the list of all three.
    Address(Box<Self>, u64),
    /// `{a, b}` or `(a, b)`
    List(Vec<Self>),
    /// `a|b`
    Pair(Box<[Self; 2]>),
    /// `_`
    Sink,
}

impl Operand<'_> {
    /// The operands inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Address(base, _) => std::slice::from_ref(base),
            Self::List(parts) => parts,
            Self::Pair(parts) => &parts[..],
            _ => &[],
        }
    }

    /// The elements of a vector, or else just this operand.
    pub fn elements(&self) -> &[Self] {
        if let Self::List(elements) = self { elements } else { std::slice::from_ref(self) }
    }

    /// Calls `visit` with each register that it names.
    pub fn for_registers(&self, visit: &mut dyn FnMut(usize)) {
        if let Self::Register { index, .. } = self {
            visit(*index);
        }
        self.parts().iter().for_each(|part| part.for_registers(visit));
    }
}

/// Which element of a vector a suffix picks: 0 for the `x` of `%tid.x`.
pub fn axis(suffix: &str) -> Option<usize> {
    [["x", "r"], ["y", "g"], ["z", "b"], ["w", "a"]]
        .iter()
        .position(|names| names.contains(&suffix))
}

/// A number. Floating-point ones are kept as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Integer(u64),
    Single(u32),
    Double(u64),
}

impl Literal {
    /// Whether it can stand for a value of type `ty`. An integer does not become a float.
    pub fn suits(self, ty: Type) -> bool {
        match self {
            Self::Integer(_) => !ty.is_float(),
            _ => matches!(ty, Type::F32 | Type::F64 | Type::B32 | Type::B64),
        }
    }

    /// Its bits as a value of type `ty`. A `0f` literal keeps its own, even as an `f64`.
    pub fn bits(self, ty: Type) -> u64 {
        match (self, ty) {
            (Self::Integer(value), Type::Pred) => (value != 0).into(),
            (Self::Double(bits), Type::F32 | Type::B32) => {
                (f64::from_bits(bits) as f32).to_bits().into()
            }
            (Self::Single(bits), _) => bits.into(),
            (Self::Integer(bits) | Self::Double(bits), _) => bits,
        }
    }
}
