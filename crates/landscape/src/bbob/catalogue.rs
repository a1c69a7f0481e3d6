//! The functions' numbers, titles and groups.

/// In the order of their numbers.
pub const FUNCTIONS: [Function; 24] = [
    Function::new(1, "Sphere", Group::Separable),
    Function::new(2, "Separable ellipsoid", Group::Separable),
    Function::new(3, "Separable Rastrigin", Group::Separable),
    Function::new(4, "Bueche-Rastrigin", Group::Separable),
    Function::new(5, "Linear slope", Group::Separable),
    Function::new(6, "Attractive sector", Group::Moderate),
    Function::new(7, "Step ellipsoid", Group::Moderate),
    Function::new(8, "Rosenbrock", Group::Moderate),
    Function::new(9, "Rotated Rosenbrock", Group::Moderate),
    Function::new(10, "Ellipsoid", Group::IllConditioned),
    Function::new(11, "Discus", Group::IllConditioned),
    Function::new(12, "Bent cigar", Group::IllConditioned),
    Function::new(13, "Sharp ridge", Group::IllConditioned),
    Function::new(14, "Different powers", Group::IllConditioned),
    Function::new(15, "Rastrigin", Group::Multimodal),
    Function::new(16, "Weierstrass", Group::Multimodal),
    Function::new(17, "Schaffer F7", Group::Multimodal),
    Function::new(18, "Ill-conditioned Schaffer F7", Group::Multimodal),
    Function::new(19, "Griewank-Rosenbrock", Group::Multimodal),
    Function::new(20, "Schwefel", Group::WeakStructure),
    Function::new(21, "Gallagher 101 peaks", Group::WeakStructure),
    Function::new(22, "Gallagher 21 peaks", Group::WeakStructure),
    Function::new(23, "Katsuura", Group::WeakStructure),
    Function::new(24, "Lunacek bi-Rastrigin", Group::WeakStructure),
];

/// How a function is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function {
    /// From 1 to 24.
    pub number: usize,
    pub title: &'static str,
    pub group: Group,
}

impl Function {
    const fn new(number: usize, title: &'static str, group: Group) -> Self {
        Self { number, title, group }
    }
}

/// COCO's groups of functions, by what makes them hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    Separable,
    Moderate,
    IllConditioned,
    Multimodal,
    WeakStructure,
}

impl Group {
    pub const ALL: [Self; 5] = [
        Self::Separable,
        Self::Moderate,
        Self::IllConditioned,
        Self::Multimodal,
        Self::WeakStructure,
    ];

    /// For keys and file names.
    pub fn name(self) -> &'static str {
        match self {
            Self::Separable => "separable",
            Self::Moderate => "moderate",
            Self::IllConditioned => "ill_conditioned",
            Self::Multimodal => "multimodal",
            Self::WeakStructure => "weak_structure",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Separable => "Separable",
            Self::Moderate => "Low or moderate conditioning",
            Self::IllConditioned => "Unimodal, with high conditioning",
            Self::Multimodal => "Multimodal, with adequate global structure",
            Self::WeakStructure => "Multimodal, with weak global structure",
        }
    }
}
