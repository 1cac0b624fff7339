// SPDX-License-Identifier: GPL-2.0-or-later
// Calls lseek() at many points, and writes the stack that Java reports for each to ./expected.
import java.io.*;
import java.lang.invoke.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class Points {
	static final long FIRST = 1_000_000_000L;
	static final List<StackTraceElement[]> stacks = new ArrayList<>();
	static RandomAccessFile file;
	static volatile int mask;
	static int countdown;

	public static synchronized int point() {
		try {
			file.seek(FIRST + stacks.size()); stacks.add(Thread.currentThread().getStackTrace());
		} catch (IOException e) {
			throw new UncheckedIOException(e);
		}
		return 1;
	}

	// Often enough that the compilers keep the call.
	static int sometimes() {
		return (++countdown & mask) == 0 ? point() : 0;
	}

	interface Shape {
		int area(int x);
	}

	static class Square implements Shape {
		public int area(int x) { return inner(x) * x; }
	}

	static class Wide implements Shape {
		public int area(int x) { return größe𝒳(x) + 1; }
		int größe𝒳(int x) { return inner(x); }
	}

	static class Stacked implements Shape {
		public int area(int x) { return many(x, 1, 2, 3, 4, 5, 6, 7, 8, 9); }
		synchronized int many(int a, long b, long c, long d, long e, long f, long g, long h,
				      long i, long j) {
			return (int)(a + b + c + d + e + f + g + h + i + j) + inner(a);
		}
	}

	// Loading it deoptimizes the frames that have inlined Base.step(), while they are on the stack.
	static class Base {
		int step(int x) { return inner(x); }
	}

	static class Derived extends Base {
		int step(int x) { return point(); }
	}

	static Base base = new Base();
	static int deoptimizeAt = -1;

	static int inner(int x) {
		if (x == deoptimizeAt)
			return load() + point();
		return sometimes() + x;
	}

	static int load() {
		try {
			Class.forName("Points$Derived");
		} catch (ClassNotFoundException e) {
			throw new IllegalStateException(e);
		}
		return point();
	}

	static int recurse(int depth, Shape shape) {
		return depth == 0 ? shape.area(depth) : recurse(depth - 1, shape) + base.step(depth);
	}

	static int loop(int count) {
		Shape[] shapes = { new Square(), new Wide(), new Stacked(), x -> inner(x + 1) };
		int sum = 0;
		for (int i = 0; i < count; i++)
			sum += recurse(i % 5, shapes[i % 4]);
		return sum;
	}

	// The virtual machine's native code calls its initializer.
	public static class Temporary {
		static { point(); }
		public static void aaaa() {
			for (int i = 0; i < 3000; i++)
				Points.tick(i);
		}
	}

	public static void tick(int i) {
		if (i % 1400 == 0)
			point();
	}

	// Each copy has another method name, and may take the place of one that was unloaded.
	static void unload(int count) throws Exception {
		String code = new String(Points.class.getResourceAsStream("Points$Temporary.class")
			.readAllBytes(), StandardCharsets.ISO_8859_1);
		for (int i = 0; i < count; i++) {
			String name = "m" + (100 + i % 900);
			byte[] bytes = code.replace("aaaa", name).getBytes(StandardCharsets.ISO_8859_1);
			new ClassLoader() {
				Class<?> load() { return defineClass(null, bytes, 0, bytes.length); }
			}.load().getMethod(name).invoke(null);
			if (i % 4 == 3)
				System.gc();
		}
	}

	static void library() throws Throwable {
		MethodHandle handle = MethodHandles.lookup().findStatic(Points.class, "inner",
			MethodType.methodType(int.class, int.class));
		for (int i = 0; i < 50; i++) {
			handle.invoke(i);
			Points.class.getDeclaredMethod("inner", int.class).invoke(null, i);
		}
		IntStream.range(0, 40).boxed().sorted((a, b) -> inner(b) - a).map(Points::inner)
			.collect(Collectors.toList());
		ExecutorService pool = Executors.newSingleThreadExecutor();
		pool.submit(() -> loop(20)).get();
		pool.shutdown();
	}

	static String describe(StackTraceElement frame) {
		// A hidden class's name ends in an address.
		return frame.getClassName().split("/")[0] + "." + frame.getMethodName() + " " +
		       Objects.toString(frame.getFileName(), "") + ":" +
		       Math.max(frame.getLineNumber(), 0) + "|";
	}

	public static void main(String[] arguments) throws Throwable {
		int scale = Integer.parseInt(arguments[0]);

		file = new RandomAccessFile("/dev/null", "r");
		loop(100);
		library();
		mask = 255;
		loop(120_000 * scale);
		deoptimizeAt = 3;
		loop(10);
		deoptimizeAt = -1;
		loop(20_000 * scale);
		unload(8 * scale);

		Map<StackTraceElement, String> names = new HashMap<>();
		try (PrintWriter out = new PrintWriter("expected", "UTF-8")) {
			for (int i = 0; i < stacks.size(); i++) {
				out.print(FIRST + i);
				out.print(" root ");
				for (int j = 1; j < stacks.get(i).length; j++)
					out.print(names.computeIfAbsent(stacks.get(i)[j], Points::describe));
				out.println();
			}
		}
	}
}
