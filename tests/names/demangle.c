/* The expected names follow the Itanium C++ ABI, Rust's RFC 2603 and D's ABI. */
#include "binary/demangle.h"

#include "base/cursor.h"
#include "support/test.h"

static const char *demangled(const char *symbol)
{
	struct text text = {0};

	text_put(&text, "kept ");
	text_demangled(&text, bytes_of(symbol));

	const char *result = formatted("%s", text_string(&text));

	text_free(&text);
	assert_memory_equal(result, "kept ", 5);
	return result + 5;
}

TEST(cplusplus_loses_parameters_and_return_type)
{
	assert_text(demangled("_ZNK5shape4areaEi"), "shape::area");
	assert_text(demangled("_Z3maxIiET_S0_S0_"), "max<int>");
	assert_text(demangled("_ZN5shapeD2Ev"), "shape::~shape");
	assert_text(demangled("_ZN5shapeclEv"), "shape::operator()");
	assert_text(demangled("_ZN12_GLOBAL__N_14workEv"), "(anonymous namespace)::work");
}

TEST(rust_loses_its_hash_in_both_schemes)
{
	assert_text(demangled("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
	assert_text(demangled("_ZN3app12Vec$LT$T$GT$4push17h0123456789abcdefE"),
		    "app::Vec<T>::push");
	assert_text(demangled("_RNvNtCs1234_7mycrate3foo3bar"), "mycrate::foo::bar");
}

TEST(d_loses_its_parameters)
{
	assert_text(demangled("_D3app4workFiZv"), "app.work");
	assert_text(demangled("_D3app5countk"), "app.count");
}

TEST(other_names_stay)
{
	static const char *const names[] = {"", "_", "main", "i", "_Z", "_DYNAMIC", "_R", "f.cold"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_text(demangled(names[i]), names[i]);
}
