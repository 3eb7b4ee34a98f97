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
