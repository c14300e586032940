import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles mutated sources, and has HotSpot verify exported classes. It prints a line for each failure.
 *
 * <p>Arguments: a folder, the class path, the Java version to compile for, and optionally a program that has to print
 * the same when exported and when recompiled. The folder holds rounds, and a round
 * holds mutants of different files, which one run of javac can take together. A mutant's folder holds its {@code source}
 * and its {@code exported} classes. What a round compiles to goes into its folder {@code recompiled}.
 */
public class Recompile {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, StandardCharsets.UTF_8);

    public static void main(String[] arguments) throws Exception {
        List<Path> classPath = Stream.of(arguments[1].split(File.pathSeparator)).map(Path::of).toList();
        FILES.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        FILES.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        List<String> options = List.of("-source", arguments[2], "-target", arguments[2], "-proc:none", "-nowarn", "-Xlint:none");
        for (Path round : children(Path.of(arguments[0]))) {
            List<Path> mutants = children(round);
            FILES.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectory(round.resolve("recompiled"))));
            boolean allCompile = errors(mutants, options).isEmpty();
            for (Path mutant : mutants) {
                String problem = (allCompile ? "" : errors(List.of(mutant), options)) + verificationErrors(mutant.resolve("exported"), classPath);
                if (problem.isEmpty() && arguments.length > 3) {
                    String exported = output(arguments[3], mutant.resolve("exported"), classPath);
                    String recompiled = output(arguments[3], round.resolve("recompiled"), classPath);
                    problem = exported.equals(recompiled) ? "" : "prints " + exported + " and not " + recompiled;
                }
                if (!problem.isEmpty()) {
                    System.out.println(mutant.getFileName() + " " + problem.replaceAll("\\s+", " "));
                }
            }
        }
    }

    private static String errors(List<Path> mutants, List<String> options) throws Exception {
        List<Path> sources = new ArrayList<>();
        for (Path mutant : mutants) {
            sources.addAll(files(mutant.resolve("source")));
        }
        StringWriter output = new StringWriter();
        boolean compiles = sources.isEmpty() || JAVAC.getTask(output, FILES, null, options, null, FILES.getJavaFileObjectsFromPaths(sources)).call();
        return compiles ? "" : "does not compile: " + output;
    }

    private static URLClassLoader loader(Path changed, List<Path> classPath) throws Exception {
        List<URL> urls = new ArrayList<>(List.of(changed.toUri().toURL()));
        for (Path entry : classPath) {
            urls.add(entry.toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    /** Without identity hashes, and with the class of what it throws. */
    private static String output(String program, Path changed, List<Path> classPath) throws Exception {
        PrintStream own = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true));
        try (URLClassLoader loader = loader(changed, classPath)) {
            loader.setDefaultAssertionStatus(true);
            loader.loadClass(program).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException thrown) {
            System.out.println(thrown.getCause().getClass());
        } finally {
            System.setOut(own);
        }
        return printed.toString().replaceAll("@\\p{XDigit}+", "");
    }

    private static String verificationErrors(Path exported, List<Path> classPath) throws Exception {
        try (URLClassLoader loader = loader(exported, classPath)) {
            for (Path file : files(exported)) {
                String name = exported.relativize(file).toString().replace(".class", "").replace(File.separatorChar, '.');
                // Reflection links the class, and so verifies it, but runs none of it.
                Class.forName(name, false, loader).getDeclaredMethods();
            }
            return "";
        } catch (LinkageError failure) {
            return "does not load: " + failure;
        }
    }

    private static List<Path> children(Path folder) throws Exception {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.sorted().toList();
        }
    }

    private static List<Path> files(Path folder) throws Exception {
        try (Stream<Path> paths = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
