package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/corogen/corogen/examples/duel/fight"
	"github.com/corogen/corogen/examples/duel/netplay"
)

const (
	unitsPerColumn = 4
	columns        = fight.Width / unitsPerColumn
)

// sprites face right, and stand on their third column.
var sprites = [...][3]string{
	fight.Standing:  {`  o   `, ` /|\  `, ` / \  `},
	fight.Blocking:  {`  o|  `, `  ||  `, ` / \  `},
	fight.WindingUp: {`\ o   `, ` \|\  `, ` / \  `},
	fight.Punching:  {`  o   `, ` /|--o`, ` / \  `},
	fight.Kicking:   {` o    `, ` /\___`, `  |   `},
	fight.Reeling:   {`*o    `, ` /\/  `, `  /\  `},
	fight.Down:      {`      `, `      `, `o-<__ `},
}

var mirror = strings.NewReplacer(`/`, `\`, `\`, `/`, `<`, `>`)

// picture returns the lines of a match.
func picture(m *fight.Match) []string {
	var rows [3][]byte
	for y := range rows {
		rows[y] = bytes.Repeat([]byte{' '}, columns)
	}
	put := func(x, y int, c byte) {
		if c != ' ' && x >= 0 && x < columns {
			rows[y][x] = c
		}
	}
	var bars [2]string
	for i := range m.Fighters {
		f := &m.Fighters[i]
		for y, line := range sprites[f.Pose] {
			if f.Facing < 0 {
				line = mirror.Replace(line)
			}
			for x := range len(line) {
				put(f.X/unitsPerColumn+(x-2)*f.Facing, y, line[x])
			}
		}
		if f.Fireball != nil {
			put(f.Fireball.X/unitsPerColumn, 1, '@')
		}
		bars[i] = strings.Repeat("#", (f.Health+4)/5)
	}
	score := fmt.Sprintf("%2d [%-20s]      %-14s[%20s] %d", m.Fighters[0].Wins, bars[0], m.Banner, bars[1], m.Fighters[1].Wins)
	return []string{score, string(rows[0]), string(rows[1]), string(rows[2]), strings.Repeat("=", columns)}
}

func (p *player) status() string {
	var sum uint64
	if p.Agreed > 0 {
		sum = p.Sums()[p.Agreed-1]
	}
	return fmt.Sprintf("%-9s tick %d, %d rollbacks over %d ticks, agreed to %d: %08x",
		sides[p.Side], p.Tick(), p.Rollbacks, p.Replayed, p.Agreed, uint32(sum))
}

func spectatorStatus(s *netplay.Spectator) string {
	if len(s.Sums) == 0 {
		return "spectator has yet to join"
	}
	return fmt.Sprintf("spectator joined at tick %d, agreed to %d: %08x", s.JoinedAt, s.Tick(), uint32(s.Sums[len(s.Sums)-1]))
}

// lines describes each copy of the match, and draws it if asked.
func (a *arena) lines(pictures bool) (lines []string) {
	add := func(status string, m *fight.Match) {
		lines = append(lines, status)
		if pictures && m != nil {
			lines = slices.Concat(lines, picture(m), []string{""})
		}
	}
	for _, p := range a.players {
		add(p.status(), p.Match)
	}
	if a.spectator != nil {
		add(spectatorStatus(a.spectator), a.spectator.Match)
	}
	return lines
}
