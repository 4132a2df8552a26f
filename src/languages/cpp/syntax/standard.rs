//! The names and headers that the C and C++ standards and POSIX supply.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

fn words(list: &'static str) -> FxHashSet<&'static str> {
    list.lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect()
}

pub fn is_standard_name(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| words(include_str!("standard-names.txt")));
    static MATH: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(MATH_FUNCTIONS));
    static PREFIXES: LazyLock<Vec<&str>> =
        LazyLock::new(|| RESERVED_PREFIXES.split_whitespace().collect());
    let is_float_variant = || {
        name.strip_suffix(['f', 'l'])
            .is_some_and(|stem| MATH.contains(stem))
    };
    NAMES.contains(name)
        || MATH.contains(name)
        || is_float_variant()
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

pub fn is_standard_header(path: &str) -> bool {
    static HEADERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(C_HEADERS));
    path.starts_with("sys/")
        || !path.contains(['.', '/'])
        || path
            .strip_suffix(".h")
            .is_some_and(|stem| HEADERS.contains(stem))
}

/// Families of names that the standards or the compilers keep for themselves.
const RESERVED_PREFIXES: &str = "__builtin_ __atomic_ __sync_ __has_ __cpp_ pthread_ PTHREAD_ posix_ POSIX_ _POSIX_ _SC_ _PC_
PRId PRIi PRIo PRIu PRIx PRIX SCNd SCNu SCNx memory_order ATOMIC_ AF_ PF_ AI_ NI_ EAI_ SO_ SOL_ SOCK_ IPPROTO_ IPV6_ INADDR_
O_ F_ FD_ S_I SA_ SIG_ SEEK_ PROT_ CLOCK_ RLIMIT_ LC_ FLT_ DBL_ LDBL_ FE_ FP_";

const MATH_FUNCTIONS: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor
fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter
pow remainder remquo rint round scalbn sin sinh sqrt tan tanh tgamma trunc cabs carg cexp cimag conj cpow creal csqrt";

const C_HEADERS: &str = "aio assert complex cpio ctype dirent dlfcn endian err errno fcntl fenv float fmtmsg fnmatch ftw getopt glob grp iconv
inttypes io iso646 langinfo libgen limits locale malloc math memory mqueue netdb nl_types poll process pthread pwd regex sched search
semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string strings
syslog tar termios tgmath threads time uchar ulimit unistd utime utmpx wchar wctype windows wordexp";
