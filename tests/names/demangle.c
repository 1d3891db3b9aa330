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

/* In each of these, a type is made of the one before it, twice. */

static const char *doubling_in_cplusplus(unsigned times)
{
	const char *types = "1pIiiE";

	for (unsigned i = 0; i < times; i++) {
		char before = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i];

		types = formatted("%sS0_IS%c_S%c_E", types, before, before);
	}
	return formatted("_Z1fI%sEvv", types);
}

static const char *doubling_in_a_pack(unsigned times)
{
	const char *arguments = "ii";

	for (unsigned i = 0; i < times; i++)
		arguments = formatted("S0_I%sES%c_", arguments,
				      "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i]);
	return formatted("_Z1fIDp1pI%sEEvv", arguments);
}

static const char *doubling_in_rust(unsigned times)
{
	static const char digits[] =
		"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
	const char *path = "INvC1a1fThhE";

	for (size_t before = strlen("INvC1a1f"); times; times--) {
		const char *reference =
			formatted("B%c%c_", digits[(before - 1) / 62], digits[(before - 1) % 62]);

		before = strlen(path);
		path = formatted("%sT%s%sE", path, reference, reference);
	}
	return formatted("_R%sE", path);
}

static const char *doubling_in_d(unsigned times)
{
	const char *types = "HiiHQeQg";

	while (--times)
		types = formatted("%sHQgQi", types);
	return formatted("_D1fF%sZv", types);
}

TEST(a_name_that_would_grow_without_bounds_stays)
{
	const char *const names[] = {doubling_in_cplusplus(35), doubling_in_rust(35),
				     doubling_in_d(35), doubling_in_a_pack(35)};

	assert_contains(demangled(doubling_in_a_pack(1)), "p<p<int, int>, p<int, int> >");
	assert_text(demangled(doubling_in_cplusplus(1)),
		    "f<p<int, int>, p<p<int, int>, p<int, int> > >");
	assert_text(demangled(doubling_in_rust(1)), "a::f::<(u8, u8), ((u8, u8), (u8, u8))>");
	assert_text(demangled(doubling_in_d(5)), "f");
	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_text(demangled(names[i]), names[i]);
}

TEST(a_rust_name_with_countless_lifetimes_stays)
{
	/* The path of an impl, in the second, is parsed but not printed. */
	static const char *const names[] = {"_RINvC1a1fFGzzzzzzzzz_EuE",
					    "_RNvMINvC1a1fFGzzzzzzzzz_EuEh1g"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_text(demangled(names[i]), names[i]);
	assert_text(demangled("_RINvC1a1fFG_RL0_hEuE"), "a::f::<for<'a> fn(&'a u8)>");
	assert_text(demangled("_RNvCs1FGabc_7mycrate8CFGuard_"), "mycrate::CFGuard_");
}

TEST(other_names_stay)
{
	static const char *const names[] = {"", "_", "main", "i", "_Z", "_DYNAMIC", "_R", "f.cold"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		assert_text(demangled(names[i]), names[i]);
}
