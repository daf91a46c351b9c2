package main

import (
	"io"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/corogen/corogen/runtime/coro"
)

// The servers are this same program.
func TestMain(m *testing.M) {
	if os.Getenv(serverVariable) != "" {
		main()
		return
	}
	m.Run()
}

// rowsOf returns the fields of each row of a table, below its title and heading.
func rowsOf(table string) (rows [][]string) {
	for _, line := range strings.Split(strings.TrimSpace(table), "\n")[2:] {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func TestEveryServerIsTimed(t *testing.T) {
	b, err := newBench(regexp.MustCompile("/same/"), 1, 5*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := b.reportSpeed(&table, 3); err != nil {
		t.Fatal(err)
	}
	rows := rowsOf(table.String())
	if len(rows) != len(contests) {
		t.Fatalf("want a row for each contest:\n%s", &table)
	}
	for i, row := range rows {
		for _, field := range row[3:5] {
			if trips, _ := strconv.Atoi(field); trips <= 0 || row[0] != contests[i].name {
				t.Errorf("row %d: %q", i, row)
			}
		}
	}
}

// The published figure is for 10,000 connections, where the heap's steps matter less.
func TestGoroutinesWeighMore(t *testing.T) {
	const conns = 800
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); limit.Cur < conns+100 {
		t.Skipf("the process may open only %d descriptors", limit.Cur)
	}
	b, err := newBench(regexp.MustCompile("plain/memory"), 1, time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := b.reportMemory(&table, conns); err != nil {
		t.Fatal(err)
	}
	rows := rowsOf(table.String())
	if len(rows) != 1 {
		t.Fatalf("want one row:\n%s", &table)
	}
	coronet, _ := strconv.Atoi(rows[0][1])
	net, _ := strconv.Atoi(rows[0][2])
	if coronet < messageSize || coronet >= net {
		t.Errorf("want coronet between a buffer's weight and net's:\n%s", &table)
	}
}

func TestWrongEchoFailsTheTrial(t *testing.T) {
	l, err := net.Listen("tcp", anyPort)
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	go func() {
		if c, err := l.Accept(); err == nil {
			defer c.Close()
			c.Write(make([]byte, messageSize))
			io.Copy(io.Discard, c)
		}
	}()
	if err := coro.Run(new(load).connectTask(l.Addr().String(), 1)); err == nil || !strings.Contains(err.Error(), "differs") {
		t.Errorf("got %v", err)
	}
}
