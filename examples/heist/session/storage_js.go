package session

import (
	"encoding/base64"
	"io/fs"
	"syscall/js"
)

// A LocalStorage is a Store under a key of the browser's localStorage, where it outlives the page.
type LocalStorage string

func (key LocalStorage) Read() ([]byte, error) {
	item, err := callStorage("getItem", string(key))
	if err != nil {
		return nil, err
	}
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	return base64.StdEncoding.DecodeString(item.String())
}

// Write relies on setItem, which changes nothing when it throws.
func (key LocalStorage) Write(data []byte) error {
	_, err := callStorage("setItem", string(key), base64.StdEncoding.EncodeToString(data))
	return err
}

// callStorage returns as an error what the browser throws, for a full quota or because it blocks storage.
func callStorage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	// Reading the property may throw too, and only a call hands that to Go.
	storage := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	return storage.Call(method, args...), nil
}
