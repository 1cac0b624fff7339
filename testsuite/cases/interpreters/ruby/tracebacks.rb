# SPDX-License-Identifier: GPL-2.0-or-later
# Runs real code, and at many points makes a system call and notes Ruby's own view of the stack.
# Usage: tracebacks.rb SCALE. It writes ./expected, in the form of frames.stp.
SCALE = Integer(ARGV[0])
MARK = File.open("mark", "w")
POINTS = []
# From 3.4 a label has the method's class.
LABELS = Hash.new { |labels, label| labels[label] = label.sub(/[A-Z][\w:]*[#.]/, "") }

def note(frames)
  POINTS << "#{describe(frames[0], "sysseek")}#{frames.map { |frame| describe(frame) }.join}"
  1_000_000_000 + POINTS.size
end

def describe(frame, label = LABELS[frame.label])
  "#{label} #{frame.path}:#{frame.lineno}|"
end

def point(*)
  MARK.sysseek(note(caller_locations(0)))
end

def library
  require "erb"
  require "optparse"
  require "pp"
  OptionParser.new { |parser| parser.on("-n NUMBER", Integer) }.parse(%w[-n 1])
  ERB.new("<% 9.times do |i| %><%= { i => [i] * 40 }.pretty_inspect %><% end %>").result
end

class Sample
  def initialize
    point
  end

  def größe
    yield
  end

  def method_missing(*)
    point
  end

  define_method(:defined) { point }
  alias other größe
end

def calls
  sample = Sample.new
  sample.größe { sample.other { point } }
  sample.unknown
  sample.defined
  [2, 1].sort_by { point }.each_slice(1).map(&method(:point))
  "ab".gsub(/./) { point }
  Hash.new { point }[1]
  eval("point", binding, "evaluated.rb", 70_000)
  begin
    raise "error"
  rescue RuntimeError
    point
  ensure
    point
  end
  Fiber.new { point; Fiber.yield; point }.tap(&:resume).resume
  Array.new(2) { Thread.new { point } .join }
end

# Each method is freed soon, and later ones get its addresses.
def temporary_code
  (1..300 * SCALE).each do |i|
    # In turn, only the name, the file or the line differs from the last.
    name, file, line = [2, 1, 0].map { |shift| (i + shift) / 3 + 10_000 }
    Object.new.instance_eval("def f#{name}() point end; f#{name}", "#{file}.rb", line)
    GC.start(full_mark: false) if i % 30 == 0
  end
  eval("x = 1\n" * 3000 + "point", binding, "long.rb")
end

(50 * SCALE).times { calls }
temporary_code
GC.compact if RUBY_VERSION >= "3.1"
calls
events = 0
TracePoint.new(:line) { point if (events += 1) % (41.0 / SCALE).ceil == 0 }.enable { library }
File.write("expected", POINTS.map.with_index(1_000_000_001) { |text, i| "#{i} #{text}\n" }.join)
