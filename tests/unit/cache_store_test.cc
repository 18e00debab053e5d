#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "modules/cache/key.h"
#include "modules/cache/store.h"

namespace gyre::modules {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLimit = 256 * 1024;
constexpr uid_t kAnotherUser = 12345;

std::string key(int number) { return cache_key({as_bytes(std::to_string(number))}); }

class CacheStoreTest : public testing::Test {
 protected:
  CacheStoreTest() {
    std::string pattern = fs::canonical(fs::temp_directory_path()) / "gyre é XXXXXX";
    root_ = ::mkdtemp(pattern.data());
    folder_ = root_ / "a/b";
  }
  ~CacheStoreTest() override { fs::remove_all(root_); }

  std::shared_ptr<CacheStore> open() { return CacheStore::open(folder_, kLimit).value(); }

  void save(int number, const std::string& value) {
    const auto store = open();
    store->save(key(number), ByteBuffer(as_bytes(value)));
    store->flush();
  }

  std::string find(int number) {
    const auto found = open()->find(key(number));
    return found ? std::string(found->text()) : "missing";
  }

  size_t size_of_entries() {
    size_t size = 0;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      if (starts_with_cache_key(entry.path().filename().string())) size += entry.file_size();
    }
    return size;
  }

  fs::path root_;
  fs::path folder_;
};

TEST_F(CacheStoreTest, KeysTellWherePartsEnd) {
  EXPECT_NE(cache_key({as_bytes("ab"), as_bytes("c")}), cache_key({as_bytes("a"), as_bytes("bc")}));
}

TEST_F(CacheStoreTest, FindsWhatWasSavedAndKeepsItPrivate) {
  save(1, "one");
  EXPECT_EQ(find(1), "one");
  EXPECT_EQ(find(2), "missing");
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms(0700));
  EXPECT_EQ(fs::status(folder_ / key(1)).permissions(), fs::perms(0600));
}

TEST_F(CacheStoreTest, MissesAnEntryThatIsCutShortChangedOrMisnamed) {
  const fs::path file = folder_ / key(1);
  save(1, "some bytecode");
  const size_t size = fs::file_size(file);
  for (size_t place = 0; place < size; place++) {
    save(1, "some bytecode");
    fs::resize_file(file, place);
    EXPECT_EQ(find(1), "missing");

    save(1, "some bytecode");
    std::fstream bytes(file);
    const int byte = bytes.seekg(place).get();
    bytes.seekp(place).put(static_cast<char>(byte ^ 1)).flush();
    EXPECT_EQ(find(1), "missing");
  }
  save(1, "one");
  fs::rename(file, folder_ / key(2));
  EXPECT_EQ(find(2), "missing");
}

TEST_F(CacheStoreTest, NeitherFollowsALinkNorWaitsForAPipe) {
  save(1, "one");
  fs::rename(folder_ / key(1), root_ / "outside");
  fs::create_symlink(root_ / "outside", folder_ / key(1));
  ASSERT_EQ(::mkfifo((folder_ / key(2)).c_str(), 0600), 0);
  EXPECT_EQ(find(1), "missing");
  EXPECT_EQ(find(2), "missing");
  save(1, "something else");
  EXPECT_EQ(fs::file_size(root_ / "outside"), 7);
}

TEST_F(CacheStoreTest, RefusesAFolderThatOthersCanEnterOrThatIsALink) {
  open();
  fs::create_directory_symlink(folder_, root_ / "link");
  EXPECT_FALSE(CacheStore::open(root_ / "link"));
  EXPECT_TRUE(CacheStore::open(root_ / "link/below"));
  fs::permissions(folder_, fs::perms(0750));
  EXPECT_EQ(CacheStore::open(folder_).error().code, "EPERM");
}

TEST_F(CacheStoreTest, LeavesAnotherUsersFoldersAndLinksAlone) {
  open();
  if (::chown(folder_.c_str(), kAnotherUser, -1) != 0) GTEST_SKIP() << "Only root can set this up";
  EXPECT_FALSE(CacheStore::open(folder_));
  EXPECT_FALSE(CacheStore::open(folder_ / "below"));
  EXPECT_TRUE(fs::is_empty(folder_));
  fs::create_directory_symlink(root_ / "a", root_ / "link");
  ASSERT_EQ(::lchown((root_ / "link").c_str(), kAnotherUser, -1), 0);
  EXPECT_FALSE(CacheStore::open(root_ / "link/below"));
}

TEST_F(CacheStoreTest, StaysWithinItsLimitAndRemovesOnlyEntries) {
  open();
  std::ofstream(folder_ / "notes.txt") << "mine";
  const std::string value(20'000, 'x');
  for (int i = 0; i < 50; i++) {
    if (i == 30) fs::remove(folder_ / "tally");
    save(i, value);
    ASSERT_LE(size_of_entries(), kLimit);
  }
  EXPECT_EQ(find(0), "missing");
  EXPECT_EQ(find(49), value);
  EXPECT_TRUE(fs::exists(folder_ / "notes.txt"));
  save(50, std::string(kLimit / 2, 'x'));
  EXPECT_EQ(find(50), "missing");
}

TEST_F(CacheStoreTest, StopsWritingWhenThereIsNoRoom) {
  const auto store = open();
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  store->save(key(1), ByteBuffer(as_bytes(std::string(5000, 'x'))));
  store->flush();
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_FALSE(store->writable());
  EXPECT_EQ(size_of_entries(), 0);
}

TEST_F(CacheStoreTest, AReaderSeesWholeEntriesWhileTwoWrite) {
  const std::string values[] = {std::string(3000, 'a'), std::string(2000, 'b')};
  save(1, values[0]);
  const std::shared_ptr<CacheStore> stores[] = {CacheStore::open(folder_).value(),
                                                CacheStore::open(folder_).value()};
  for (int i = 0; i < 200; i++) {
    stores[i % 2]->save(key(1), ByteBuffer(as_bytes(values[i % 2])));
    const std::string found = find(1);
    EXPECT_TRUE(found == values[0] || found == values[1]);
  }
  for (const auto& store : stores) store->flush();
}

}  // namespace
}  // namespace gyre::modules
