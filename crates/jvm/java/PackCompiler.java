import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Packs javac, unchanged, as a folder for the class path. As a module it would slow every start, and tests would see it.
 *
 * <p>Arguments: the JDK's home, the folder to write to, and the folder of the classes that drive it.
 */
public final class PackCompiler {
    private static final String FOLDER = "tools/javac/";

    /** Its module's own files, the other tools that share it, and translations. */
    private static final Pattern UNUSED =
            Pattern.compile("module-info.*|sun/.*|.*/javac/launcher/.*|.*_(de|ja|zh_CN)\\.class");

    private PackCompiler() {}

    public static void main(String[] arguments) throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        try (FileSystem image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", arguments[0]));
                var pack = new PackWriter(Path.of(arguments[1], "javac.zip"))) {
            add(files, image.getPath("/modules/jdk.compiler"));
            add(files, Path.of(arguments[2]));
            pack.addBlocks(files.entrySet(), PackWriter.Method.SMALL);
        }
    }

    private static void add(Map<String, Path> files, Path root) throws IOException {
        for (Path file : PackLibrary.filesUnder(root)) {
            String name = root.relativize(file).toString();
            if (!UNUSED.matcher(name).matches()) {
                files.put(FOLDER + name, file);
            }
        }
    }
}
