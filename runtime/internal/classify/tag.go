package classify

import (
	"fmt"
	"reflect"
	"strings"
)

// parseTag reads coro:"-", or any of shared and was=Old with commas between them.
func (f *Field) parseTag(tag reflect.StructTag) error {
	text := tag.Get("coro")
	if text == "" {
		return nil
	}
	for word := range strings.SplitSeq(text, ",") {
		word = strings.TrimSpace(word)
		switch old, renamed := strings.CutPrefix(word, "was="); {
		case word == "-":
			f.Role = Skipped
		case word == "shared":
			f.Role = max(f.Role, Shared)
		case renamed && old != "":
			f.Was = append(f.Was, old)
		default:
			return fmt.Errorf("the unknown tag coro:%q", text)
		}
	}
	return nil
}
