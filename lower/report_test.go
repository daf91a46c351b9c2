package lower

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/corogen/corogen/lower/internal/report"
)

// The public types are copies of the compiler's, so a field could be added to one and not carried over.
func TestPublicFrameKeepsEveryField(t *testing.T) {
	var frame report.Frame
	next := 0
	fill(reflect.ValueOf(&frame).Elem(), &next)
	if got, want := fmt.Sprintf("%+v", publicFrame(frame)), fmt.Sprintf("%+v", frame); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// fill gives every number and string in v a value of its own.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(*next))
	case reflect.String:
		v.SetString(fmt.Sprint(*next))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), next)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	}
}
