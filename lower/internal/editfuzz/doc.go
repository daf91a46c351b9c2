// Package editfuzz checks what becomes of saves when the source is edited.
//
// [Generate] writes a random game from a seed, and a second version with a few random edits. The
// driver in testdata saves the first after every tick, and the second loads each of those files. Then:
//
//   - If corogen state -against lists no error for the game, every file loads.
//   - A file loads if only numbers have changed, or only code that comes after all its waits.
//   - If both versions have done the same up to the save, the loaded game plays on as the second
//     version does from the start. So the edited program is the oracle.
//   - Whatever the edit, a closure keeps its captures, and never becomes another of the first version's literals.
//
// To tell what a version has done, every statement logs its name and its operands, but for a bare
// Yield. Every block ends by logging its variables, which keeps them live whatever is added above.
package editfuzz
