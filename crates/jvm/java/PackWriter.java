import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.LZMAOutputStream;

/** Writes a ZIP archive whose entries are blocks of many files. {@code src/library.rs} reads it. */
final class PackWriter implements Closeable {
    enum Method {
        /** Deflate, for the pack that every start waits for. It looks back only 32 kB, so larger blocks gain little. */
        QUICK(64 << 10, ""),
        /** LZMA: a third smaller, and several times as slow to unpack. */
        SMALL(2 << 20, ".lzma");

        final int blockSize;
        final String extension;

        Method(int blockSize, String extension) {
            this.blockSize = blockSize;
            this.extension = extension;
        }
    }

    /** A fixed date makes the same JDK give the same bytes. */
    private static final LocalDateTime DATE = LocalDateTime.of(2020, 1, 1, 0, 0);

    private final ZipOutputStream zip;

    PackWriter(Path file) throws IOException {
        zip = new ZipOutputStream(Files.newOutputStream(file));
    }

    void addText(String name, Collection<String> lines) throws IOException {
        add(name, String.join("\n", lines).getBytes(StandardCharsets.UTF_8), Deflater.BEST_COMPRESSION);
    }

    void addBlocks(Collection<Map.Entry<String, Path>> files, Method method) throws IOException {
        List<ByteArrayOutputStream> blocks = new ArrayList<>();
        List<String> listing = new ArrayList<>();
        for (var file : files) {
            if (blocks.isEmpty() || blocks.getLast().size() >= method.blockSize) {
                listing.add((blocks.isEmpty() ? "" : "\n") + blocks.size() + method.extension);
                blocks.add(new ByteArrayOutputStream());
            }
            listing.add(Files.copy(file.getValue(), blocks.getLast()) + " " + file.getKey());
        }
        addText("blocks.txt", listing);
        List<byte[]> contents = blocks.parallelStream()
                .map(ByteArrayOutputStream::toByteArray)
                .map(block -> method == Method.SMALL ? lzma(block) : block)
                .toList();
        int level = method == Method.SMALL ? Deflater.NO_COMPRESSION : Deflater.BEST_COMPRESSION;
        for (int index = 0; index < contents.size(); index++) {
            add(index + method.extension, contents.get(index), level);
        }
    }

    private static byte[] lzma(byte[] block) {
        var packed = new ByteArrayOutputStream();
        try {
            var options = new LZMA2Options();
            options.setDictSize(Method.SMALL.blockSize);
            // Nothing in a class file is aligned, so the byte before says more than the position does.
            options.setPb(0);
            options.setLc(4);
            try (var stream = new LZMAOutputStream(packed, options, block.length)) {
                stream.write(block);
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return packed.toByteArray();
    }

    private void add(String name, byte[] content, int level) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(DATE);
        zip.setLevel(level);
        zip.putNextEntry(entry);
        zip.write(content);
        zip.closeEntry();
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
