// Package manifest records what the save files of one release can hold, and tells whether a later
// version of the source would load them.
//
// A [Manifest] lists every place at which a call can be saved, as a save would describe it, and
// every type that the state may have. To check a patch, each place of the old manifest is given to
// the new source's resume.Program, which is the code that Unmarshal asks (against.go). Types are
// compared by the rules of loading (types.go). A wait that does not resume is excused if every
// coroutine that could be in it would restart (restart.go).
//
// # Invariants
//
//   - The JSON is kept with releases, so a later corogen reads every earlier Version. docs/cli.md specifies it.
//   - It depends only on the source: it has no layout, no absolute path and nothing from a test file.
//   - Nothing in a file that is read is trusted.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/corogen/corogen/runtime/abi/resume"
)

// The header of the JSON. Version rises when a reader of the one before would misread it.
const (
	Format  = "corogen state"
	Version = 1
)

// A Manifest describes the packages of a program that have //coro:state. Its unexported
// fields are set only in one that is built from source.
type Manifest struct {
	Format   string    `json:"format"`
	Version  int       `json:"version"`
	Packages []Package `json:"packages"`
	Tasks    []*Task   `json:"tasks"`
	// Types has an entry for each type that anything else in the Manifest mentions.
	Types map[string]*Type `json:"types"`
	// Functions are those that the source uses as values, and Errors the package variables that hold errors.
	Functions []string `json:"functions"`
	Errors    []string `json:"errors"`

	program    *resume.Program
	byFrame    map[*resume.Frame]*Task
	renamed    map[string]string           // today's name of a type, by an earlier one
	declared   map[string]bool             // every name that a function has or had
	interfaces map[string]*types.Interface // those in the state, by their text
}

// A Package has the Name by which saves know it.
type Package struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// A Task is a task, an iterator, or a literal inside one.
type Task struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Literal string `json:"literal,omitempty"`
	// Signature is the type of a closure.
	Signature string `json:"signature,omitempty"`
	// Wrapped reports that Timeout, In, Unless or Into runs it, whose saved calls rely on its Results.
	Wrapped bool     `json:"wrapped,omitempty"`
	Results []string `json:"results,omitempty"`

	// Root reports that it may run, or be held, where no other task answers for it.
	Root bool `json:"root,omitempty"`
	// Callers run it in their own coroutine, and Parents in a child.
	Callers []string `json:"callers,omitempty"`
	Parents []string `json:"parents,omitempty"`

	Places []Place `json:"places"`

	positions     []token.Position // of the frame's states
	variableTypes []string         // of the frame's variables
}

// key returns the name by which Callers and Parents know t.
func (t *Task) key() string { return t.Package + "." + t.title() }

func (t *Task) title() string {
	if t.Literal == "" {
		return t.Name
	}
	return t.Name + "." + t.Literal
}

// A Place is a resume.Saved with the types of its variables, and all the defers that may be pending.
type Place struct {
	Kind      resume.Kind   `json:"kind"`
	Text      string        `json:"text,omitempty"`
	Position  string        `json:"position,omitempty"`
	ID        string        `json:"id,omitempty"`
	Label     string        `json:"label,omitempty"`
	Callee    string        `json:"callee,omitempty"`
	Prints    resume.Prints `json:"prints,omitempty"`
	Variables []Variable    `json:"variables,omitempty"`
	Defers    []Place       `json:"defers,omitempty"`
	// Listed reports that calls may have been deferred in a loop, and Waits a deferred call that suspends.
	Listed bool `json:"listed,omitempty"`
	Waits  bool `json:"waits,omitempty"`
}

// A Variable is a resume.SavedVariable with its type.
type Variable struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Shared bool   `json:"shared,omitempty"`
	First  bool   `json:"first,omitempty"`
}

// saved returns what a save would say of a call of t at p.
func (p *Place) saved(t *Task) *resume.Saved {
	saved := &resume.Saved{Kind: p.Kind, Text: p.Text, Callee: p.Callee, Label: p.Label, Prints: p.Prints, Listed: p.Listed}
	if t != nil {
		saved.Task, saved.InLiteral = t.Package+"."+t.Name, t.Literal != ""
	}
	for _, v := range p.Variables {
		saved.Variables = append(saved.Variables, resume.SavedVariable{Name: v.Name, Shared: v.Shared, First: v.First})
	}
	for i := range p.Defers {
		saved.Defers = append(saved.Defers, *p.Defers[i].saved(nil))
	}
	return saved
}

// JSON returns the manifest as it is kept.
func (m *Manifest) JSON() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(m) // it holds only strings, numbers and bools
	return text.Bytes()
}

// Parse reads what JSON has written.
func Parse(text []byte) (*Manifest, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var header struct {
		Format  string
		Version int
	}
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return nil, fmt.Errorf("it is not what corogen state prints: %w", err)
	case header.Format != Format || header.Version < 1:
		return nil, errors.New("it is not what corogen state prints")
	case header.Version > Version:
		return nil, fmt.Errorf("it has version %d, and this corogen reads up to %d; use a newer one", header.Version, Version)
	}
	m := new(Manifest)
	if err := json.Unmarshal(text, m); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if slices.Contains(m.Tasks, nil) {
		return nil, errors.New("it is damaged: a task is null")
	}
	return m, m.checkTypes()
}

// checkTypes makes sure that each type that is mentioned has an entry.
func (m *Manifest) checkTypes() error {
	var mentioned []string
	var add func(places []Place)
	add = func(places []Place) {
		for _, p := range places {
			for _, v := range p.Variables {
				mentioned = append(mentioned, v.Type)
			}
			add(p.Defers)
		}
	}
	for _, t := range m.Tasks {
		if add(t.Places); t.Signature != "" {
			mentioned = append(mentioned, t.Signature)
		}
	}
	for text, t := range m.Types {
		if mentioned = append(mentioned, text); t != nil {
			mentioned = append(mentioned, t.Parts...)
			for _, f := range t.Fields {
				mentioned = append(mentioned, f.Type)
			}
		}
	}
	slices.Sort(mentioned)
	if i := slices.IndexFunc(mentioned, func(text string) bool { return m.Types[text] == nil }); i >= 0 {
		return fmt.Errorf("it is damaged: it does not describe the type %q", mentioned[i])
	}
	return nil
}
