#include "base/memory.h"
#include "symbols/brief_name.h"
#include "tests/support/ask.h"

Test(brief_name, parameters_and_return_types_go)
{
    static const char *const names[][2] = {
        {"f", "f"},
        {"_Znot", "_Znot"},
        {"_ZNK4Grid4sizeEv", "Grid::size"},
        {"_ZN3geo4pullIdEET_S1_", "geo::pull<double>"},
        {"_Z4stepi.constprop.0.cold", "step"},
        {"_Znwm@plt", "operator new@plt"},
        {"_ZN3AccclEi", "Acc::operator()"},
        {"_ZlsIiER3OutS1_T_", "operator<< <int>"},
        {"_ZN12_GLOBAL__N_13runIiEEvv", "(anonymous namespace)::run<int>"},
        {"_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()"},
        {"_ZZNK1A1fEvENKUlT_E_clIiEEDaS0_", "A::f() const::{lambda(auto:1)#1}::operator()<int>"},
        {"_ZThn8_N1A1fEv", "non-virtual thunk to A::f()"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *brief = keep(demangle_briefly(names[i][0]));
        cr_expect_str_eq(brief, names[i][1], "%s", brief);
    }
}

Test(brief_name, rust_names_lose_their_hashes_and_suffixes)
{
    static const char *const names[][2] = {
        {"_RNvCscAEuU5ehQ2G_3app4main", "app::main"},
        {"_RNvC3app4main.llvm.123", "app::main"},
        {"_RNvC3app4main@plt", "app::main@plt"},
        {"_RNCINvNtC3std2rt5startuEs_0C3app", "std::rt::start::<()>::{closure#1}"},
        {"_RNvXCscAEuU5ehQ2G_3appINtB2_4GridKj8_Kb1_Kc78_Kan3_ENtB2_5Solve5solveB2_",
         "<app::Grid<8, true, 'x', -3> as app::Solve>::solve"},
        {"_RINvC3app4keepDINtC3ops2FnThEEp6OutputbNtB2_4SendEL_E",
         "app::keep::<dyn ops::Fn<(u8,), Output = bool> + app::Send>"},
        {"_RINvC3app4keepFG_UKCQL0_ShPlEAdj3_E",
         "app::keep::<for<'a> unsafe extern \"C\" fn(&'a mut [u8], *const i32) -> [f64; 3]>"},
        {"_Restart", "_Restart"},
        {"_RNvC3app9cut", "_RNvC3app9cut"},
        {"_RNvB_4loop", "_RNvB_4loop"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *brief = keep(demangle_briefly(names[i][0]));
        cr_expect_str_eq(brief, names[i][1], "%s", brief);
    }
}

Test(brief_name, a_rust_name_that_doubles_with_each_reference_stays_mangled)
{
    /* 40 nested pairs, of which the second half refers to the first. */
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const char *name = "_RIC1aTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTh";
    for (int first_half = 44; first_half > 4; first_half--)
        name = keep(format_text("%sB%c_E", name, digits[first_half - 1]));
    name = keep(format_text("%sE", name));
    cr_assert_str_eq(keep(demangle_briefly(name)), name);
    cr_assert_str_eq(keep(demangle_briefly("_RIC1aTThB5_EB4_EE")), "a::<((u8, u8), (u8, u8))>");
}
