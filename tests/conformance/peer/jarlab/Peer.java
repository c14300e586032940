package jarlab;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs test classes on mutants, each in a fresh class loader. The frameworks and the libraries are loaded once.
 *
 * <p>Arguments: the frameworks as {@link Main} takes them, with commas between, and then every test class. A job is a line of input, with URL-encoded
 * fields between tabs: the mutant's folder (none for a clean run), the test class (none to verify the mutant), the
 * milliseconds that a test may take, the methods to leave out, and the tests that never kill. Replies are lines of the
 * same kind, which end in {@code done}.
 */
public final class Peer {
    private static final PrintStream REPLIES = System.out;
    private static final int WATCH_MILLISECONDS = 50;
    private static volatile long patience;
    private static volatile long deadline = Long.MAX_VALUE;

    private Peer() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Host.testClasses = Set.copyOf(List.of(arguments).subList(1, arguments.length));
        List<Framework> frameworks = Main.start(List.of(arguments[0].split(",")));
        Thread.ofPlatform().daemon().start(Peer::watch);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
            // What a class loader does not make fresh.
            System.setIn(InputStream.nullInputStream());
            System.setOut(new PrintStream(OutputStream.nullOutputStream()));
            System.setErr(System.out);
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
            run(frameworks, Stream.of(line.split("\t", -1)).map(it -> URLDecoder.decode(it, StandardCharsets.UTF_8)).toList());
            deadline = Long.MAX_VALUE;
            reply("done");
        }
        // Tests may leave threads behind.
        Runtime.getRuntime().halt(0);
    }

    private static void run(List<Framework> frameworks, List<String> job) throws IOException {
        String mutant = job.get(0);
        String testClass = job.get(1);
        List<URL> folders = new ArrayList<>();
        for (String folder : Stream.of(mutant, "target/test-classes", "target/classes").filter(it -> !it.isEmpty()).toList()) {
            folders.add(Path.of(folder).toUri().toURL());
        }
        Host.ignored = mutant.isEmpty() ? null : job.get(4).lines().collect(Collectors.toSet());
        Host.isKilled = false;
        patience = Long.parseLong(job.get(2));
        restartClock();
        try (URLClassLoader loader = new URLClassLoader(folders.toArray(URL[]::new), Peer.class.getClassLoader())) {
            loader.setDefaultAssertionStatus(true);
            Thread.currentThread().setContextClassLoader(loader);
            if (testClass.isEmpty()) {
                verify(Path.of(mutant), loader);
            } else {
                Host.runningClass = testClass;
                for (Framework framework : frameworks) {
                    framework.run(Class.forName(testClass, false, loader), Choice.of("", "", job.get(3)), new Reporter(true));
                }
            }
        } catch (Throwable failure) {
            if (!Host.isKilled) {
                reply(mutant.isEmpty() ? "failed" : "killed", testClass, failure.toString());
            }
        }
    }

    /** Reflection links a class, and so verifies it, but runs none of it. */
    private static void verify(Path mutant, ClassLoader loader) throws IOException, ClassNotFoundException {
        try (Stream<Path> paths = Files.walk(mutant)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Class.forName(mutant.relativize(file).toString().replace(".class", "").replace('/', '.'), false, loader).getDeclaredMethods();
            }
        }
    }

    static void restartClock() {
        deadline = System.currentTimeMillis() + patience;
    }

    /** A thread cannot be stopped, so an endless mutant takes the process with it. */
    private static void watch() {
        try {
            while (System.currentTimeMillis() < deadline) {
                Thread.sleep(WATCH_MILLISECONDS);
            }
            reply("timeout");
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    static synchronized void reply(String... fields) {
        Stream<String> encoded = Stream.of(fields).map(it -> URLEncoder.encode(String.valueOf(it), StandardCharsets.UTF_8));
        REPLIES.println(encoded.collect(Collectors.joining("\t")));
        REPLIES.flush();
    }
}
