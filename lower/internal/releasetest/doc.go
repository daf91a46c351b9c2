// Package releasetest has only tests. They show that code which a release
// generated still runs on today's runtime and beside today's output, and that
// its source gets no new note.
//
// Each directory of testdata/released is a module that is named for a release's
// commit. It holds programs, the files that the release generated for them, what
// they printed then, and in api/ the release's exports, which .ci/apidiff compares
// with today's. Nothing there is ever regenerated or edited: if a test here fails,
// the runtime is what must change.
package releasetest
