import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Packs the API of each Java release, from the JDK's {@code lib/ct.sym}.
 *
 * <p>There a file is {@code 89A/java.base/java/util/List.sig}, for the releases 8, 9 and 10. Here it is
 * {@code java.base/java/util/List.89A}, so that the versions of a class are compressed side by side.
 *
 * <p>Arguments: the JDK's home, and the folder to write to.
 */
public final class PackReleases {
    private PackReleases() {}

    public static void main(String[] arguments) throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        try (FileSystem symbols = FileSystems.newFileSystem(Path.of(arguments[0], "lib/ct.sym"));
                var pack = new PackWriter(Path.of(arguments[1], "releases.zip"))) {
            for (Path file : PackLibrary.filesUnder(symbols.getPath("/"))) {
                String path = file.subpath(1, file.getNameCount()).toString();
                files.put("releases/" + path.replaceFirst("sig$", file.getName(0).toString()), file);
            }
            pack.addBlocks(files.entrySet(), PackWriter.Method.SMALL);
        }
    }
}
