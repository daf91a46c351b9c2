package dispatch

import "unsafe"

// Each task with several results has a struct type of its own for them, which a dynamic caller
// cannot know. It takes them in one with the same fields instead.

// An unpacker returns the result of frame as a To, if that frame's is of the type that it was made for.
type unpacker[To any] func(frame any) (To, bool)

// unpackers holds an unpacker for each type of frame that has been seen.
var unpackers index[any]

// AddResults lets Unpack give a result of type From as a To, whose fields have the same types.
func AddResults[From, To any](r *Registry) {
	if r.resultTypes.get(keyOf[From]()) != nil {
		return
	}
	r.resultTypes.add(keyOf[From](), struct{}{})
	r.unpackers = append(r.unpackers, unpacker[To](func(frame any) (to To, ok bool) {
		f, ok := frame.(interface{ Result() From })
		if ok {
			*(*From)(unsafe.Pointer(&to)) = f.Result()
		}
		return to, ok
	}))
}

// NoteResults is AddResults outside a Lister.
func NoteResults[From, To any]() {
	if registry.resultTypes.get(keyOf[From]()) == nil {
		mu.Lock()
		defer mu.Unlock()
		AddResults[From, To](&registry)
	}
}

func keyOf[T any]() uintptr { return uintptr(wordsOf((*T)(nil)).typ) }

// Unpack returns the results of a frame that has finished.
func Unpack[To any](frame any) To {
	if f, ok := frame.(interface{ Result() To }); ok {
		return f.Result()
	}
	key := uintptr(wordsOf(frame).typ)
	known := unpackers.get(key)
	if known == nil {
		known = findUnpacker[To](key, frame)
	}
	to, _ := (*known).(unpacker[To])(frame)
	return to
}

func findUnpacker[To any](key uintptr, frame any) *any {
	mu.Lock()
	defer mu.Unlock()
	askListers()
	for _, candidate := range registry.unpackers {
		if unpack, ok := candidate.(unpacker[To]); ok {
			if _, ok := unpack(frame); ok {
				return unpackers.add(key, candidate)
			}
		}
	}
	panic("coro: a dynamic call has returned results of other types than its caller's")
}
