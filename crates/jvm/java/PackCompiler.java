import java.io.IOException;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Packs the classes that drive javac, as a folder for the class path. javac itself is a module of the library.
 *
 * <p>Arguments: the JDK's home, the folder to write to, and the folder of those classes.
 */
public final class PackCompiler {
    private static final String FOLDER = "tools/javac/";

    private PackCompiler() {}

    public static void main(String[] arguments) throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        Path root = Path.of(arguments[2]);
        for (Path file : PackLibrary.filesUnder(root)) {
            files.put(FOLDER + root.relativize(file), file);
        }
        try (var pack = new PackWriter(Path.of(arguments[1], "javac.zip"))) {
            pack.addBlocks(files.entrySet(), PackWriter.Method.SMALL);
        }
    }
}
