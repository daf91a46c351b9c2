// Package goldentest has only tests. They run corogen on testdata/programs and
// testdata/refusals, and compare what it writes and says with golden/.
// With -update they record golden/ again, for the cases that pass every other check.
//
// A program is a main package, perhaps with sub-packages and tests, that must print its
// want.txt both lowered and on fibers. A line on which a task may fall back to a fiber
// ends in "// fiber"; every such line must get a note, and no other may. Likewise "// warned"
// for warnings. One with a want-other.txt must print that when it is built with -tags other.
//
// A refusal is a package on which corogen must fail. A line that it must report ends
// in "// refused". Flags for corogen go in a file named flags.
//
// A case that needs a newer Go than 1.26 has its go line in a file named goversion. An older
// toolchain skips the case, and leaves its golden as it is.
package goldentest
