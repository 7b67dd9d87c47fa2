// Package adoption has only tests, which take toolgen up as a stranger would: in a
// new module outside the checkout, from a published copy of the working tree.
//
// They use a module cache of their own, so the real one never holds a copy of toolgen,
// and they are skipped with -short.
package adoption
