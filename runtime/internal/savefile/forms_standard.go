package savefile

// The forms of the standard library's types, whose hidden fields may change with Go.

import (
	"context"
	"encoding"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/corogen/corogen/runtime/coro"
	"github.com/corogen/corogen/runtime/internal/classify"
	"github.com/corogen/corogen/runtime/internal/memory"
	"github.com/corogen/corogen/runtime/internal/savefile/wire"
)

// standardPackages have types with methods that an interface may hold, with no Include.
var standardPackages = map[string]bool{"time": true, "math/rand/v2": true, "errors": true, "fmt": true, "io/fs": true, "os": true, "strconv": true, "syscall": true}

// plainErrors are the standard errors that are written field by field, and so keep their type.
var plainErrors = map[string]bool{
	"errors.errorString": true, "errors.joinError": true, "fmt.wrapError": true, "fmt.wrapErrors": true,
	"io/fs.PathError": true, "os.LinkError": true, "os.SyscallError": true, "strconv.NumError": true,
}

func isPlainError(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return plainErrors[t.PkgPath()+"."+t.Name()]
}

func definedOver[T any](t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[T]())
}

func (p *program) standardForm(s *shape, class *classify.Type) *form {
	switch t := s.typ; {
	case class.Kind == classify.Time:
		return formOf(p, describeTime, (*decoder).buildTime)
	case class.Kind == classify.Location:
		return formOf(p, describeLocation, (*decoder).buildLocation)
	case class.Kind == classify.Error && !isPlainError(t):
		s.standIn = true
		s.notForFile = &classify.Problem{What: t.String() + " is another module's error", Fix: "keep it in a variable of type error, or pass corostate.Include for it"}
		return p.genericForm(t, []reflect.StructField{viewField("Text", reflect.TypeFor[string]())}, describeError, nil)
	case t.PkgPath() == "runtime":
		s.standIn = s.isError
	case definedOver[sync.Mutex](t):
		return formOf(p, describeMutex, buildMutex)
	case definedOver[sync.RWMutex](t):
		return formOf(p, describeRWMutex, buildRWMutex)
	case definedOver[rand.PCG](t):
		return formOf(p, describeSource[rand.PCG], buildSource[rand.PCG])
	case definedOver[rand.ChaCha8](t):
		return formOf(p, describeSource[rand.ChaCha8], buildSource[rand.ChaCha8])
	}
	return nil
}

// A timeImage has no monotonic reading, which means nothing in another process.
type timeImage struct {
	Seconds int64 // since the zero Time
	Nanos   int
	Zone    zoneImage
}

// A zoneImage is zero for UTC.
type zoneImage struct {
	Set, Local bool
	Name       string
	Offset     int // in seconds, for a machine that does not know the name
}

var zeroUnix = time.Time{}.Unix()

func zoneAt(t time.Time) zoneImage {
	switch location := t.Location(); location {
	case time.UTC:
		return zoneImage{}
	case time.Local:
		return zoneImage{Set: true, Local: true}
	default:
		_, offset := t.Zone()
		return zoneImage{Set: true, Name: location.String(), Offset: offset}
	}
}

// location returns the named zone, if this machine has one that agrees at the given time.
func (d *decoder) location(zone zoneImage, at time.Time) *time.Location {
	const maxLookups = 100 // each reads a file
	switch {
	case !zone.Set:
		return time.UTC
	case zone.Local:
		return time.Local
	}
	named := madeFor(d, zone.Name, func() (location *time.Location) {
		if d.zones++; d.zones <= maxLookups {
			location, _ = time.LoadLocation(zone.Name)
		}
		return location
	})
	if named != nil && zoneAt(at.In(named)) == zone {
		return named
	}
	return madeFor(d, zone, func() *time.Location { return time.FixedZone(zone.Name, zone.Offset) })
}

func describeTime(_ *session, t *time.Time, im *timeImage) *classify.Problem {
	*im = timeImage{t.Unix() - zeroUnix, t.Nanosecond(), zoneAt(*t)}
	return nil
}

func (d *decoder) buildTime(im *timeImage, t *time.Time) error {
	at := time.Unix(im.Seconds+zeroUnix, int64(im.Nanos))
	*t = at.In(d.location(im.Zone, at))
	return nil
}

type locationImage struct {
	Set  bool // it is not nil
	Zone zoneImage
}

func describeLocation(_ *session, location **time.Location, im *locationImage) *classify.Problem {
	if *location != nil {
		*im = locationImage{true, zoneAt(time.Unix(0, 0).In(*location))}
	}
	return nil
}

func (d *decoder) buildLocation(im *locationImage, location **time.Location) error {
	if im.Set {
		*location = d.location(im.Zone, time.Unix(0, 0))
	}
	return nil
}

type mutexImage struct {
	Locked  bool
	Readers uint16
}

func describeMutex(_ *session, mu *sync.Mutex, im *mutexImage) *classify.Problem {
	if im.Locked = !mu.TryLock(); !im.Locked {
		mu.Unlock()
	}
	return nil
}

func buildMutex(_ *decoder, im *mutexImage, mu *sync.Mutex) error {
	if im.Locked {
		mu.TryLock()
	}
	return nil
}

func readersOf(mu *sync.RWMutex) *atomic.Int32 {
	return memberAs[atomic.Int32](reflect.ValueOf(mu).Elem(), "readerCount")
}

func describeRWMutex(_ *session, mu *sync.RWMutex, im *mutexImage) *classify.Problem {
	readers := readersOf(mu).Load() // negative under a writer
	if readers > math.MaxUint16 {
		return &classify.Problem{What: "it has too many readers", Fix: "unlock it before a wait"}
	}
	*im = mutexImage{readers < 0, uint16(max(readers, 0))}
	return nil
}

func buildRWMutex(_ *decoder, im *mutexImage, mu *sync.RWMutex) error {
	if im.Locked {
		mu.TryLock()
	} else {
		readersOf(mu).Store(int32(im.Readers))
	}
	return nil
}

// A sourceImage is what MarshalBinary gives for a source of random numbers.
type sourceImage struct{ State string }

type source[S any] interface {
	*S
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func describeSource[S comparable, P source[S]](_ *session, s *S, im *sourceImage) *classify.Problem {
	if *s != *new(S) {
		state, _ := P(s).MarshalBinary() // which never fails
		im.State = string(state)
	}
	return nil
}

func buildSource[S any, P source[S]](_ *decoder, im *sourceImage, s *S) (err error) {
	if im.State == "" {
		return nil
	}
	defer func() {
		if recover() != nil { // ChaCha8 trusts the length of its buffer
			err = damaged("a source of random numbers has an impossible state")
		}
	}()
	return asDamage(P(s).UnmarshalBinary([]byte(im.State)))
}

// A foreignError stands in for an error of a type that is not state. It keeps the text, and what errors.Is finds.
type foreignError struct {
	Type, Text string
	Wrapped    error
}

func (e *foreignError) Error() string { return e.Text }
func (e *foreignError) Unwrap() error { return e.Wrapped }

// A runtimeError is the foreignError for a runtime.Error, which a task may tell from its own panics.
type runtimeError foreignError

func (e *runtimeError) Error() string { return e.Text }
func (e *runtimeError) Unwrap() error { return e.Wrapped }
func (e *runtimeError) RuntimeError() {}

// standIns names both, for a program that loads and never saves.
type standIns struct {
	Foreign *foreignError
	Runtime *runtimeError
}

// standInFor returns the foreignError for an error in an interface, whose second word is data.
func (s *session) standInFor(v reflect.Value, data address) held {
	type identity struct {
		typ  reflect.Type
		data address
	}
	pointer := surrogate(s, identity{v.Type(), data}, func(pointer **foreignError) {
		err := v.Interface().(error)
		*pointer = &foreignError{Type: v.Type().String(), Text: err.Error(), Wrapped: errors.Unwrap(err)}
		if many, ok := err.(interface{ Unwrap() []error }); ok {
			(*pointer).Wrapped = errors.Join(many.Unwrap()...)
		}
	})
	standIn := s.shapeOf(reflect.TypeFor[*foreignError]())
	if _, ok := v.Interface().(runtime.Error); ok {
		standIn = s.shapeOf(reflect.TypeFor[*runtimeError]())
	}
	return held{standIn.concrete(), span{memory.Of(pointer), standIn, 1}}
}

func describeError(_ *session, err, view reflect.Value) *classify.Problem {
	if !err.IsZero() {
		view.Field(0).SetString(err.Interface().(error).Error())
	}
	return nil
}

// standardErrors are the variables that keep their identity even if no package with //coro:state mentions them.
var standardErrors = map[string]*error{
	"context.Canceled": &context.Canceled, "context.DeadlineExceeded": &context.DeadlineExceeded,
	"errors.ErrUnsupported": &errors.ErrUnsupported, "io.EOF": &io.EOF, "io.ErrUnexpectedEOF": &io.ErrUnexpectedEOF,
	"io/fs.ErrClosed": &fs.ErrClosed, "io/fs.ErrExist": &fs.ErrExist, "io/fs.ErrInvalid": &fs.ErrInvalid,
	"io/fs.ErrNotExist": &fs.ErrNotExist, "io/fs.ErrPermission": &fs.ErrPermission,
	"strconv.ErrRange": &strconv.ErrRange, "strconv.ErrSyntax": &strconv.ErrSyntax,
	runtimePath + "coro.ErrClosed": &coro.ErrClosed,
}

// errorVariable returns what the package variable of a name holds, unless that is nil or there is none.
func (p *program) errorVariable(name string) (v reflect.Value) {
	if variable := standardErrors[name]; variable != nil {
		return reflect.ValueOf(*variable)
	}
	if e, ok := p.Error(name); ok {
		if v = e.Variable; v.Kind() == reflect.Interface {
			v = v.Elem()
		}
	}
	return v
}

// maxErrorText bounds the text that is kept with the name of an error's variable.
const maxErrorText = 200

// namedError returns the error of a Symbol. If its variable is gone or nil, nothing can be compared
// with it, so only its text is kept.
func (d *decoder) namedError(symbol *wire.Type) reflect.Value {
	return madeFor(d, symbol, func() reflect.Value {
		name, text, _ := strings.Cut(strings.TrimPrefix(symbol.Name, variableSymbol), " ")
		if v := d.errorVariable(name); v.IsValid() {
			return v
		}
		return reflect.ValueOf(errors.New(text))
	})
}

// assetsOf returns the assets of the options, and one for each pointer in a package variable that
// is an error of the game's. So that keeps its identity in a field of its own type too.
func (p *program) assetsOf(config *classify.Config) []classify.Asset {
	assets := slices.Clip(config.Assets)
	for _, e := range p.Errors() {
		if v := p.errorVariable(e.Name); v.Kind() == reflect.Pointer && !v.IsNil() && p.shapeOf(v.Type()).kind == pointerShape && !isPlainError(v.Type()) {
			assets = append(assets, classify.Asset{Name: variableSymbol + e.Name, Value: v})
		}
	}
	return assets
}

// errorSymbol returns the Symbol for an error that a package variable holds, or nil.
func (s *session) errorSymbol(err reflect.Value) *wire.Type {
	if s.errorNames == nil {
		s.errorNames = map[any]string{}
		names := slices.Sorted(maps.Keys(standardErrors))
		for _, e := range s.Errors() {
			names = append(names, e.Name)
		}
		for _, name := range slices.Backward(names) { // so that the first of several wins
			if v := s.errorVariable(name); v.IsValid() && v.Comparable() && !(v.Kind() == reflect.Pointer && v.IsNil()) {
				s.errorNames[v.Interface()] = name
			}
		}
	}
	if err.Comparable() {
		if name, ok := s.errorNames[err.Interface()]; ok {
			return surrogate(s, variableSymbol+name, func(t *wire.Type) {
				text := err.Interface().(error).Error()
				*t = wire.Type{Kind: wire.Symbol, Name: variableSymbol + name + " " + text[:min(len(text), maxErrorText)]}
			})
		}
	}
	return nil
}
