package savefile_test

import (
	"reflect"
	"testing"

	"github.com/corogen/corogen/internal/savetest"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/savefile"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

func difference(t testing.TB, a, b any) *wire.Difference {
	t.Helper()
	skipOnFibers(t)
	d, err := savefile.Difference(a, b, &classify.Config{Assets: []classify.Asset{{Name: "level", Value: reflect.ValueOf(savetest.Level)}}})
	if err != nil {
		t.Fatal(err)
	}
	return d
}
